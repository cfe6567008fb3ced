"""Runs the given pytest node ids in the current folder, and writes each outcome as a line of JSON.

This script must also work on Python 2.7, because an old project's tests run under an interpreter that can import it.
"""
import json
import os
import sys

results, job = sys.argv[1], json.loads(sys.argv[2])
sys.path[:1] = []
sys.path.extend(str(path) for path in job["libraries"] if path not in sys.path and "site-packages" in path)

import pytest  # noqa: E402


def note(test, outcome, report=""):
    lines = [line for line in u"{0}".format(report).splitlines() if line.strip()]
    errors = [line[1:].strip() for line in lines if line.startswith("E ") and ("Error" in line or "not found" in line)]
    why = (errors or lines or [""])[-1][:200]
    with open(results, "a") as out:
        out.write(json.dumps({"test": test, "outcome": outcome, "why": why}) + "\n")


class Recorder(object):
    def pytest_collectreport(self, report):
        if report.failed or report.skipped:
            note(report.nodeid, "uncollected", report.longrepr)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            outcome = "error" if report.failed and report.when != "call" else report.outcome
            note(report.nodeid, outcome, report.longrepr or "")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self):
        outcome = yield
        if outcome.excinfo:
            note("conftest.py", "uncollected", outcome.excinfo[1])


# pytest may have imported an installed copy of the project under test. Unload it, so that the tests use the checkout.
roots = [os.path.abspath(root) for root in job["roots"]]
own = set(os.path.splitext(name)[0] for root in roots if os.path.isdir(root) for name in os.listdir(root))
for name, module in list(sys.modules.items()):
    is_installed = "-packages" in (getattr(module, "__file__", None) or "")
    if is_installed and name.split(".")[0] in own - set(["pytest", "_pytest", "pluggy", "py"]):
        del sys.modules[name]
sys.path[:0] = roots

# Ignore the project's pytest options, such as coverage or warnings as errors. They need plugins and versions that may
# not be installed.
options = ["-p", "no:cacheprovider", "-o", "addopts=", "-o", "filterwarnings=", "--rootdir=.", "--"]
pytest.main(options + [str(test) for test in job["tests"]], plugins=[Recorder()])
