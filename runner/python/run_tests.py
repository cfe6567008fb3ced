"""Runs some of the tests in the current folder with pytest, and writes what happens as lines of JSON.

Usage: python run_tests.py JOB.json. src/benchmark/languages/python/pytest.ts writes the job, and reads the lines.
With `--serve LIBRARY...` in place of the job, it imports pytest once, and is forked for each job.
This script runs in the sandbox. It must work on Python 2.7 and with pytest 3, which old projects need.
"""
import gc
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import types

# Outside a sandbox, these imports would leave a __pycache__ folder in the installed tool.
sys.dont_write_bytecode = True
import cached_bytecode
import chosen_asserts
from loaded_packages import loaded_packages
import machine_lacks
import measure_coverage
import observe
import preload_pytest
from name_matching import match_names, portable, possible_names, shift_clock, without_parameters
from run_pytest import filter_project_options, ignore_unittest_main

SCRIPT, ENVIRONMENT = os.path.abspath(__file__), dict(os.environ)
if sys.argv[1] == "--serve":
    sys.argv[:] = preload_pytest.start_server(sys.argv[2:])[1:]
sys.dont_write_bytecode = sys.flags.dont_write_bytecode

with open(sys.argv[1]) as job_file:
    JOB = json.load(job_file)
TREE = os.getcwd()
EVENTS = os.open(JOB["result"], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
PROCESS = os.getpid()
# Tests may replace these functions with mocks.
write, dumps, getpid, times = os.write, json.dumps, os.getpid, os.times


def emit(event, **fields):
    if getpid() == PROCESS:
        write(EVENTS, (dumps(dict(fields, event=event)) + "\n").encode("ascii"))


def describe(failure):
    """Returns the line that best says why something failed, and the lines of every exception that led to it."""
    if isinstance(failure, tuple):
        failure = failure[-1]
    lines = [line for line in u"{0}".format(failure or "").splitlines() if line.strip()]
    errors = [line[1:].strip() for line in lines if line.startswith("E ")]
    named = [line for line in errors if re.match(r"[\w.]*(Error|Exception|Warning|NotFound)\b|fixture .* not found", line)]
    crash = getattr(getattr(failure, "reprcrash", None), "message", "").strip().splitlines()
    why = (crash[:1] or named or errors or lines or [""])[-1]
    if "async def function" in "".join(lines[:1]):
        why = lines[0]
    return {"why": why[:300], "errors": [line[:500] for line in named[-20:]]}


def details(report):
    if report.passed:
        return machine_lacks.clues(report)
    return dict(describe(report.longrepr), **machine_lacks.clues(report))


def with_short_assertions(repr_failure, test):
    """Only a failed assertion without a message is cut short. Any other error may show that the machine lacks something."""

    def repr_short(excinfo, *args, **options):
        is_assertion = excinfo.type is AssertionError
        if is_assertion:
            emit("unexplained", id=test, mayHideLack=machine_lacks.has_missed_module())
        if not is_assertion or excinfo.value.args or getattr(excinfo.value, "__context__", None):
            return repr_failure(excinfo, *args, **options)
        last = excinfo.traceback[-1]
        return "%s:%d\nAssertionError" % (last.path, last.lineno + 1)

    return repr_short


def collect_again():
    """Lists the ids that the job's tests have in another process, whose clock shows another time."""
    with tempfile.NamedTemporaryFile("w") as job, tempfile.NamedTemporaryFile("r") as result:
        json.dump(dict(JOB, result=result.name, onlyCollects=True), job)
        job.flush()
        subprocess.call([sys.executable, SCRIPT, job.name], cwd=TREE, env=ENVIRONMENT)
        return [event["id"] for event in map(json.loads, result) if event["event"] == "collected"]


def relative(path):
    return os.path.relpath(str(path), TREE)


class Recorder(object):
    """A pytest plugin that picks the job's tests, and reports on them."""

    def __init__(self):
        self.ids, self.paths = {}, {}
        self.root = TREE
        self.functions = set(map(without_parameters, JOB["names"]))
        self.stop_at = set(JOB.get("stopAt", []))

    def pytest_sessionstart(self, session):
        self.session = session
        self.root = str(getattr(session.config, "rootpath", None) or session.config.rootdir)

    def id_of(self, nodeid):
        """Makes an id start at the top of the tree, and drops the `()` that pytest 3 put after a class."""
        path, separator, rest = nodeid.replace("::()", "").partition("::")
        if path not in self.paths:
            self.paths[path] = relative(os.path.join(self.root, path))
        return self.paths[path] + separator + rest

    def pytest_collectreport(self, report):
        if not report.passed:
            emit("unloaded", id=self.id_of(report.nodeid), isSkipped=report.skipped, **details(report))

    def pytest_pycollect_makeitem(self, collector, name, obj):
        """Keeps pytest from collecting a function that no name can stand for. A file may have thousands."""
        if isinstance(obj, types.FunctionType) and name.startswith("test"):
            if self.functions.isdisjoint(possible_names(self.id_of(collector.nodeid) + "::" + name)):
                return []

    def pytest_collection_modifyitems(self, config, items):
        known_marks = set(re.split(r"[:(]", line)[0].strip() for line in config.getini("markers"))
        tests = [self.id_of(item.nodeid) for item in items]
        if JOB.get("onlyCollects"):
            for test in tests:
                emit("collected", id=test)
            os._exit(0)
        chosen = []
        for item, test, names in zip(items, map(portable, tests), match_names(JOB["names"], tests, collect_again)):
            if names:
                marks = set(mark.name for mark in getattr(item, "iter_markers", list)())
                emit("found", id=test, names=names, unknownMarks=sorted(marks - known_marks))
                self.ids[item.nodeid] = test
                chosen.append(item)
                # Writing a traceback parses the test's whole file again.
                if set(names).intersection(JOB.get("mustFail", [])):
                    item.repr_failure = lambda excinfo: excinfo.exconly()
                elif JOB.get("needsNoReasons"):
                    item.repr_failure = with_short_assertions(item.repr_failure, test)
        items[:] = chosen

    def pytest_runtest_logreport(self, report):
        # A test has a report for each phase and for each subtest. Its own report may say "passed" after those failed.
        if report.nodeid in self.ids and not (report.passed and report.when == "teardown"):
            is_subtest = hasattr(report, "context")
            phase = "subtest" if is_subtest else report.when
            outcome = "xfailed" if report.skipped and phase == "call" and hasattr(report, "wasxfail") else report.outcome
            emit("report", id=self.ids[report.nodeid], phase=phase, outcome=outcome, observed=observe.observed(), **details(report))
            if report.failed and self.ids[report.nodeid] in self.stop_at:
                emit("stopped")
                # The older `shouldstop` writes a traceback, which parses many of pytest's own files.
                setattr(self.session, "shouldfail" if hasattr(self.session, "shouldfail") else "shouldstop", "this failure is enough")


def copy_generated_files(source):
    """Adds the files that building the project made, such as compiled extensions, to the tree."""
    for folder, _, names in os.walk(source):
        for name in names:
            target = os.path.join(TREE, os.path.relpath(folder, source), name)
            if not os.path.lexists(target):
                if not os.path.isdir(os.path.dirname(target)):
                    os.makedirs(os.path.dirname(target))
                shutil.copy(os.path.join(folder, name), target)


def module_name(file_name):
    return re.sub(r"([.][\w-]+)?[.]so$|[.][^.]*$", "", file_name)


def import_pytest(roots):
    """Imports pytest, and puts the project's folders first on the import path, for this process and its children."""
    own = set(module_name(name) for root in roots if os.path.isdir(root) for name in os.listdir(root))
    if not own.isdisjoint(preload_pytest.NAMES):
        # The fork server has imported a module that the project has too, so this run needs a fresh Python.
        os.execve(sys.executable, [sys.executable] + sys.argv, ENVIRONMENT)
    preload_pytest.use_libraries(JOB["libraries"])
    os.environ["PYTHONPATH"] = os.pathsep.join(roots)
    if JOB["isBuilt"]:
        sys.path[:0] = roots
        return __import__("pytest")

    # The machine's pytest may need a newer copy of this very project. Let it import that, and then unload the copy.
    pytest = __import__("pytest")
    for name, module in list(sys.modules.items()):
        is_installed = "-packages" in (getattr(module, "__file__", None) or "")
        if is_installed and name.split(".")[0] in own - set(["pytest", "_pytest", "pluggy", "py"]):
            del sys.modules[name]
    sys.path[:0] = roots
    return pytest


def report_installed_copies():
    """Reports each module that the fix changed, but that was imported from somewhere other than the tree."""
    for name, module in list(sys.modules.items()):
        if name in JOB["changedModules"]:
            path = getattr(module, "__file__", None)
            if path and relative(os.path.realpath(path)).startswith(os.pardir):
                emit("foreign", id=name)


def compiles(path):
    with open(path, "rb") as source:
        try:
            compile(source.read(), path, "exec", dont_inherit=True)
        except SyntaxError:
            emit("uncompiled", id=path)
            return False
    return True


def main():
    if "mustCompile" in JOB and not (all(map(compiles, JOB["mustCompile"])) and JOB["files"]):
        emit("finished")
        os._exit(0)
    if JOB.get("generated"):
        copy_generated_files(JOB["generated"])
    measure_coverage.start(JOB.get("measured"))
    # pytest collects garbage several times in a run. Freezing spares it from searching its own modules each time.
    gc.disable()
    pytest = import_pytest([str(os.path.abspath(root)) for root in JOB["roots"]])
    getattr(gc, "freeze", gc.collect)()
    gc.enable()
    # SIGPROF ends the process even in a loop of compiled code. Its children do not inherit the timer.
    signal.setitimer(signal.ITIMER_PROF, JOB.get("cpuLimit", 0))
    if JOB.get("bytecode"):
        cached_bytecode.use(JOB["bytecode"])
    filter_project_options()
    ignore_unittest_main()
    recorder = Recorder()
    chosen_asserts.rewrite_only(recorder.functions, JOB["files"], JOB.get("needsNoReasons"))
    if JOB.get("onlyCollects"):
        shift_clock()
    options = ["--continue-on-collection-errors", "--tb=short", "-q"]
    if not JOB["keepsWarningFilters"]:
        # In pytest 3, -o takes every argument up to the next option, so it must not come last.
        options[:0] = ["-o", "filterwarnings="]
    if JOB["ignoresConftest"]:
        options.append("--noconftest")
    sys.argv[:] = ["pytest"] + options + [os.path.join(".", str(path)) for path in JOB["files"]]
    pytest.main(sys.argv[1:], plugins=[recorder, machine_lacks, observe])
    report_installed_copies()
    emit("finished", coverage=measure_coverage.result(), cpuSeconds=sum(times()[:2]))
    if JOB["namesPackages"]:
        emit("packages", packages=loaded_packages(JOB["libraries"]))
    emit("imported", paths=cached_bytecode.IMPORTED)
    sys.stdout.flush()
    # An ordinary exit would wait for any thread that a test left running.
    os._exit(0)


if __name__ == "__main__":
    main()
