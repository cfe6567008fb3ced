"""Runs a `datasheet` command with the corpus's files counted, its projects mined and its answers graded by Spark's executors.

    spark-submit node_modules/corpus-datasheet/spark/driver.py build --offline

Every executor needs Node, this package and the dataset's folder at the same paths as here.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path

from pyspark import SparkContext, StorageLevel, TaskContext

TOOL = [shutil.which("node") or "node", str(Path(__file__).resolve().parents[1] / "dist" / "spark.js")]
# How many tasks may be started or waiting to be written, for each core. Their results are lost if the job is killed.
TASKS_PER_CORE = 4
MAX_TASKS_AHEAD = 2048


def count(context, request):
    """Runs one Spark task per file, and yields their output. Only src/dataset/count/spark.ts interprets the lines."""
    job = context.broadcast(request["job"])
    tasks = context.parallelize(request["tasks"], len(request["tasks"]))
    # Without checkCode, Spark would take a crashed process for a finished one.
    counts = tasks.flatMap(lambda task: [task, *job.value]).pipe(shlex.join([*TOOL, "count"]), checkCode=True)
    # count() runs all the tasks in parallel. The driver then fetches the results one file at a time.
    counts.persist(StorageLevel.DISK_ONLY).count()
    yield from counts.toLocalIterator()
    counts.unpersist()


def run_on_executor(name, lines):
    """Pipes a task through Node, and returns the reply that src/benchmark/run/cluster.ts reads."""
    command = [*TOOL, name, str(TaskContext.get().cpus())]
    # The text of a crash could name a held-out project, so it stays out of Spark's log.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as node:
        node.stdin.writelines(f"{line}\n" for line in lines)
        # The input stays open, because Node takes its end to mean that Spark has cancelled the task.
        node.stdin.flush()
        output = node.stdout.read().splitlines()
        # A task that raises is retried by Spark, perhaps on another executor.
        if node.wait() != 0:
            raise RuntimeError(f"Node exited with {node.returncode} in a task of `{name}`.")
    return ["done", *output]


def run_tasks(context, request):
    """Yields the reply for each project or answer, in order. Each is a Spark job of one task, so that it can fail alone."""
    name, job = request["command"], context.broadcast(request["job"])

    def reply_to(task):
        try:
            return context.parallelize([task], 1).flatMap(lambda it: run_on_executor(name, [it, *job.value])).collect()
        except Exception:
            # Spark has logged the cause.
            return ["lost"]

    waiting, started = deque(request["tasks"]), deque()
    with ThreadPoolExecutor(MAX_TASKS_AHEAD) as threads:
        try:
            while waiting or started:
                # Executors may join while the job runs, so the cores are counted each time.
                ahead = min(TASKS_PER_CORE * context.defaultParallelism, MAX_TASKS_AHEAD)
                while waiting and len(started) < ahead:
                    started.append(threads.submit(reply_to, waiting.popleft()))
                # The task stays in `started` until it has ended, so that an interruption cancels it too.
                reply = started[0].result()
                started.popleft()
                yield reply
        finally:
            # A thread may not have submitted its job yet, so one cancellation is not enough.
            while wait(started, timeout=0.2).not_done:
                context.cancelAllJobs()


def serve(context, requests, replies):
    """Answers the command's requests until it ends."""
    with ExitStack() as running:
        for request in map(json.loads, requests):
            lines = []
            if request["action"] == "count":
                lines = count(context, request)
            elif request["action"] == "start":
                results = running.enter_context(closing(run_tasks(context, request)))
            elif request["action"] == "next":
                lines = next(results)
            elif request["action"] == "stop":
                running.close()
            replies.writelines(f"{line}\n" for line in lines)
            replies.flush()


def run(context, arguments):
    """Starts the command, serves its requests over a pair of pipes, and returns its exit code."""
    (our_requests, its_requests), (its_replies, our_replies) = os.pipe(), os.pipe()
    its_ends = [its_requests, its_replies]
    command = subprocess.Popen([*TOOL, "command", *map(str, its_ends), *arguments], pass_fds=its_ends)
    for end in its_ends:
        os.close(end)
    try:
        with open(our_requests, encoding="utf-8") as requests, open(our_replies, "w") as replies:
            serve(context, requests, replies)
    except Exception as error:
        print(f"Spark failed: {error}", file=sys.stderr)
    return command.wait()


if __name__ == "__main__":
    with SparkContext(appName="corpus-datasheet") as spark:
        spark.setLogLevel("WARN")
        code = run(spark, sys.argv[1:])
    sys.exit(code)
