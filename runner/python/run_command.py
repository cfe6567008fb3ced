"""Runs any command so that its Python imports the project from the current folder.

Usage: python run_command.py JOB COMMAND... src/benchmark/languages/python/workspace.ts writes the job, which is JSON.
This script runs in the sandbox. It must work on Python 2.7.
"""
import json
import os
import shutil
import signal
import sys
import tempfile

JOB = json.loads(sys.argv[1])


def make_parent(path):
    try:
        os.makedirs(os.path.dirname(path))
    except OSError:
        if not os.path.isdir(os.path.dirname(path)):
            raise


def copy_generated_files(source):
    """Adds the files that the project's build made. Each is renamed into place, since other commands may be running."""
    for folder, _, names in os.walk(source):
        for name in names:
            target = os.path.abspath(os.path.join(os.path.relpath(folder, source), name))
            if not os.path.lexists(target):
                make_parent(target)
                descriptor, draft = tempfile.mkstemp(JOB["draftEnding"], dir=os.path.dirname(target))
                os.close(descriptor)
                shutil.copy(os.path.join(folder, name), draft)
                os.rename(draft, target)


def write_files(folder):
    for name, text in JOB["files"].items():
        path = os.path.join(folder, name)
        make_parent(path)
        with open(path, "wb") as out:
            out.write(text.encode("utf8"))
        os.chmod(path, 0o755)


def main():
    if JOB.get("generated"):
        copy_generated_files(JOB["generated"])
    own = tempfile.mkdtemp(prefix=".run-", dir=os.environ["HOME"])
    write_files(own)
    # The sandbox has another home folder, so Python does not find the user's own site-packages by itself.
    unfound = [path for path in JOB["libraries"] if path not in sys.path]
    roots = [os.path.abspath(root) for root in JOB["roots"]]
    os.environ["PYTHONPATH"] = os.pathsep.join(roots + [os.path.join(own, "site")] + unfound)
    os.environ["PATH"] = os.pathsep.join([os.path.join(own, "bin")] + JOB["path"] + [os.environ["PATH"]])
    # Python ignores these signals, and the command would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv("/bin/sh", ["sh", "-c", 'exec "$@"', "run"] + sys.argv[2:])


if __name__ == "__main__":
    main()
