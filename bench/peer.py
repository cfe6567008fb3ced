"""The figures that a maintainer would count by script, for oracles.jsonl in the current folder."""

import collections
import json
import re

address = re.compile(r"[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}").search
counts = collections.defaultdict(collections.Counter)

for record in map(json.loads, open("oracles.jsonl", "rb")):
    for column in ("repo", "license", "fingerprint"):
        counts[column][record[column]] += 1
    counts["year"][record["committed_at"][:4]] += 1
    texts = (value for value in record.values() if isinstance(value, str) and "@" in value)
    counts["address"][any(map(address, texts))] += 1

for column, counter in counts.items():
    print(column, len(counter), counter.most_common(10))
