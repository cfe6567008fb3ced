"""The plain way to mine: for each candidate, check out both trees and start pytest on each; three times if it flips.

Usage: python3 mining-peer.py GIT_DIR COMMIT...
Prints the commits whose added tests flip, one on each line.
"""

import os
import re
import subprocess
import sys
import tempfile

GIT = ["git", "--git-dir", sys.argv[1]]


def git(*args: str) -> str:
    return subprocess.check_output([*GIT, *args], text=True, errors="replace")


def passes(folder: str, files: list[str], names: list[str], seed: int) -> bool:
    # The time must not depend on the plugins that happen to be installed, or on the user's setting for bytecode.
    env = {**os.environ, "PYTHONHASHSEED": str(seed), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "pytest", "-q", "-k", " or ".join(names), *files]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True).returncode == 0


def check_out(folder: str, commit: str, *paths: str) -> None:
    archive = subprocess.check_output([*GIT, "archive", commit, *paths])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)


def flips(commit: str) -> bool:
    changed = git("diff", "--name-only", "--diff-filter=d", f"{commit}^", commit).splitlines()
    files = [path for path in changed if re.search(r"(^|/)test_.*\.py$", path)]
    names = re.findall(r"^\+\s*def (test\w*)", git("diff", f"{commit}^", commit, "--", *files), re.MULTILINE)
    with tempfile.TemporaryDirectory() as fix, tempfile.TemporaryDirectory() as parent:
        check_out(fix, commit)
        check_out(parent, f"{commit}^")
        check_out(parent, commit, *files)
        for seed in range(3):
            if [passes(tree, files, names, seed) for tree in (parent, fix)] != [False, True]:
                return False
    return True


for candidate in sys.argv[2:]:
    if flips(candidate):
        print(candidate)
