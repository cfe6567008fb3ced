"""Reads the licence file of each record in oracles.jsonl from a mirror, with one git process for each project."""

import collections
import json
import subprocess
import sys

names = collections.defaultdict(list)
for record in map(json.loads, open("oracles.jsonl", "rb")):
    names[record["repo"]].append(f"{record['commit']}:{record['license_file']}\n")

for project, lines in names.items():
    command = ["git", "--git-dir", f"{sys.argv[1]}/{project}.git", "cat-file", "--batch"]
    output = subprocess.run(command, input="".join(lines).encode(), stdout=subprocess.PIPE, check=True).stdout
    if b" missing\n" in output:
        sys.exit(f"{project} lacks a licence file.")
