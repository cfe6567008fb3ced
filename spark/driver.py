"""Runs a `datasheet` command with the corpus's files tallied by Spark's executors.

    spark-submit node_modules/corpus-datasheet/spark/driver.py build --offline

Every executor needs Node, this package and the dataset's folder at the same paths as here.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from pyspark import SparkContext, StorageLevel

TOOL = [shutil.which("node") or "node", str(Path(__file__).resolve().parents[1] / "dist" / "spark.js")]


def tally(context, request):
    """Runs one Spark task per file, and yields their output. Only src/tally/spark.ts interprets the lines."""
    job = context.broadcast(request["job"])
    tasks = context.parallelize(request["tasks"], len(request["tasks"]))
    # Without checkCode, Spark would take a crashed process for a finished one.
    tallies = tasks.flatMap(lambda task: [task, *job.value]).pipe(shlex.join([*TOOL, "tally"]), checkCode=True)
    # count() runs all the tasks in parallel. The driver then fetches the results one file at a time.
    tallies.persist(StorageLevel.DISK_ONLY).count()
    yield from tallies.toLocalIterator()
    tallies.unpersist()


def run(context, arguments):
    """Starts the command, serves its tally requests over a pair of pipes, and returns its exit code."""
    (our_requests, its_requests), (its_replies, our_replies) = os.pipe(), os.pipe()
    its_ends = [its_requests, its_replies]
    command = subprocess.Popen([*TOOL, "command", *map(str, its_ends), *arguments], pass_fds=its_ends)
    for end in its_ends:
        os.close(end)
    try:
        with open(our_requests) as requests, open(our_replies, "w") as replies:
            for request in requests:
                replies.writelines(f"{line}\n" for line in tally(context, json.loads(request)))
                replies.flush()
    except Exception as error:
        print(f"Spark failed: {error}", file=sys.stderr)
    return command.wait()


if __name__ == "__main__":
    with SparkContext(appName="corpus-datasheet") as spark:
        spark.setLogLevel("WARN")
        code = run(spark, sys.argv[1:])
    sys.exit(code)
