"""Run each record's tests on its parent and on its fix.

Usage: python3 replay.py DIR < oracles.jsonl
Prints {record id: {"parent": {node id: outcome}, "fix": {node id: outcome}}}.
"""

import gc
import io
import json
import os
import subprocess
import sys
import tempfile
import traceback
import zipfile

import pytest


class Outcomes:
    """Notes only tests whose body ran, so a collection error cannot pass for a failing test."""

    def __init__(self) -> None:
        self.by_test: dict[str, str] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self.by_test[report.nodeid] = report.outcome


def tree_of(git_dir: str, commit: str) -> zipfile.ZipFile:
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    archive = subprocess.check_output(["git", "--git-dir", git_dir, "archive", "--format=zip", commit], env=env)
    return zipfile.ZipFile(io.BytesIO(archive))


def run_pytest(folder: str, tests: list[str]) -> dict[str, str]:
    os.chdir(folder)
    sys.path.insert(0, folder)
    outcomes = Outcomes()
    options = ["-c", os.devnull, "--rootdir", folder, "--assert=plain", "--tb=no", "-p", "no:cacheprovider"]
    pytest.main([*options, *tests], plugins=[outcomes])
    return outcomes.by_test


def run_forked(folder: str, tests: list[str]) -> dict[str, str]:
    """A fork gives each tree its own imports without the cost of starting Python and pytest again."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.write(writer, json.dumps(run_pytest(folder, tests)).encode())
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return json.loads(answer)


def replay(mirror: str, record: dict) -> dict[str, dict[str, str]]:
    git_dir = os.path.join(mirror, record["repo"] + ".git")
    trees = {"parent": tree_of(git_dir, record["parent"]), "fix": tree_of(git_dir, record["commit"])}
    outcomes = {}
    for side, tree in trees.items():
        with tempfile.TemporaryDirectory() as folder:
            tree.extractall(folder)
            trees["fix"].extract(record["test_file"], folder)
            outcomes[side] = run_forked(os.path.realpath(folder), record["fail_to_pass"])
    return outcomes


if __name__ == "__main__":
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.environ.pop("PYTEST_ADDOPTS", None)
    records = [json.loads(line) for line in sys.stdin]
    # pytest collects garbage as it exits, which would make every fork copy the whole heap.
    gc.freeze()
    print(json.dumps({record["id"]: replay(sys.argv[1], record) for record in records}))
