"""The plain way to grade or to run mutants: for each patch, check out the code, apply it, and start pytest once.

Usage: python3 running-peer.py GIT_DIR grade|mutate FILE
FILE has the predictions, or the frozen mutants. A record's id is its commit. Writes whether the tests pass with each
patch to passes.json.
"""

import json
import os
import subprocess
import sys
import tempfile

GIT_DIR, WORK, FILE = sys.argv[1:]


def check_out(folder: str, commit: str, *paths: str) -> None:
    archive = subprocess.check_output(["git", "--git-dir", GIT_DIR, "archive", commit, *paths])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)


def passes(folder: str, patch: str) -> bool:
    subprocess.run(["git", "apply"], cwd=folder, input=patch, text=True, check=True)
    # The time must not depend on the plugins that happen to be installed, or on the user's setting for bytecode.
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "pytest", "-q", "-x", "tests"]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True).returncode == 0


def grade(prediction: dict) -> list[bool]:
    with tempfile.TemporaryDirectory() as folder:
        check_out(folder, prediction["instance_id"] + "^")
        check_out(folder, prediction["instance_id"], "tests")
        return [passes(folder, prediction["model_patch"])]


def mutate(record: dict) -> list[bool]:
    results = []
    for mutant in record["mutants"]:
        with tempfile.TemporaryDirectory() as folder:
            check_out(folder, record["id"])
            results.append(passes(folder, mutant["diff"]))
    return results


with open(FILE) as lines, open("passes.json", "w") as output:
    work = {"grade": grade, "mutate": mutate}[WORK]
    json.dump([result for line in lines for result in work(json.loads(line))], output)
