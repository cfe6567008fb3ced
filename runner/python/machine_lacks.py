"""Notes what a test asks of the machine and does not get, such as a program or a locale.

Code often catches such an error, and the test then fails on an ordinary assertion that does not name the cause.
This module is a pytest plugin. run_tests.py reports its notes, and src/benchmark/languages/python/failure-outcome.ts judges them.
It must work on Python 2.7.
"""
import collections
import dis
import errno
import functools
import importlib
import locale
import os
import re
import shutil
import signal
import socket
import subprocess
import time

COMMAND_NOT_FOUND = 127
GIT_FATAL = 128
# Ports from here up are given out by the system, so a test's own server has one.
FIRST_EPHEMERAL_PORT = 32768
CHECKOUT = os.getcwd()
# A git command that works on the repository of its own folder.
GIT_HERE = re.compile(r"(\S*/)?git (?!-C|--git-dir|init|clone)")
# The last words of a Python that lacks a module.
MISSING_MODULE = re.compile(r"^(?:ModuleNotFoundError|ImportError|\S*python[\d.]*): No module named '?(\w+)", re.M)
NOTED = []
# Code asks for many variables and modules that it can do without. One of these counts only if a failure names it.
PROBED = collections.deque(maxlen=500)
MOCK_MODULE = re.compile(r"(^|\.)mock($|\.)")
LAST_PHASE = {"isSimulated": False}


def watch(owner, name, find_lack, notes=NOTED):
    """Wraps a function. `find_lack` gets its result or error, and its arguments, and returns a kind and a name or None."""
    original = getattr(owner, name, None)

    def note(outcome, args, options):
        try:
            kind, what = find_lack(outcome, *args, **options)
            notes.append({"kind": kind, "name": u"{0}".format(what)[:100]})
        except Exception:
            pass  # Nothing is lacking, or the call had arguments of an unusual form.

    def watched(*args, **options):
        __tracebackhide__ = True
        try:
            result = original(*args, **options)
        except Exception as error:
            note(error, args, options)
            raise
        note(result, args, options)
        return result

    if original is not None:
        functools.update_wrapper(watched, original, ["__name__", "__doc__"])
        # pickle finds a function by its module and name.
        watched.__module__, watched.__qualname__ = owner.__name__, name
        setattr(owner, name, watched)


def unstarted_program(outcome, process, args, executable, *_):
    program = executable or (args[0] if isinstance(args, (list, tuple)) else args)
    # A relative path is the project's own file, and an error that names another path is about the working folder.
    is_installed = os.sep not in str(program) or str(program).startswith(("/usr/", "/bin/", "/sbin/", "/opt/"))
    if outcome.errno == errno.ENOENT and is_installed and outcome.filename in (None, program):
        return "program", program


def keep_folder(_, process, args, executable, preexec_fn, close_fds, *rest):
    # Python 3 has `pass_fds` before `cwd`.
    cwd = rest[1] if isinstance(rest[0], tuple) else rest[0]
    process.is_in_checkout = (os.path.abspath(cwd or ".") + os.sep).startswith(CHECKOUT + os.sep)


def failed_command(status, command, is_in_checkout):
    if status == COMMAND_NOT_FOUND:
        return "program", command
    if status == GIT_FATAL and is_in_checkout and GIT_HERE.match(command):
        return "repository", command


def failed_process(_, process, *args, **options):
    command = process.args if isinstance(process.args, str) else " ".join(map(str, process.args))
    return failed_command(process.returncode, command, getattr(process, "is_in_checkout", False))


def missing_in_child(streams, process, *args, **options):
    ends = [text[-2000:] for text in streams if text and process.returncode]
    printed = "\n".join(text.decode("latin-1") if isinstance(text, bytes) else text for text in ends)
    return "module", MISSING_MODULE.findall(printed)[-1]


def unreached_address(outcome, _, address):
    code = getattr(outcome, "errno", outcome)
    if code == errno.ENETUNREACH:
        return "network", address[0]
    if code == errno.ECONNREFUSED and address[1] < FIRST_EPHEMERAL_PORT:
        return "server", address[1]


def unresolved_host(outcome, host, *_, **options):
    return isinstance(outcome, socket.gaierror) and ("network", host)


def unknown_zone(_):
    zone = os.environ["TZ"].lstrip(":")
    return "/" in zone and "," not in zone and not os.path.exists(os.path.join("/usr/share/zoneinfo", zone)) and ("zone", zone)


def optional_module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def pytest_load_initial_conftests():
    watch(subprocess.Popen, "_execute_child", unstarted_program)
    watch(subprocess.Popen, "_execute_child", keep_folder)
    watch(subprocess.Popen, "_handle_exitstatus", failed_process)
    watch(subprocess.Popen, "communicate", missing_in_child)
    watch(os, "system", lambda status, command: failed_command(status >> 8, command, os.getcwd() == CHECKOUT))
    watch(os.environ.__class__, "__getitem__", lambda value, _, key: isinstance(value, KeyError) and ("variable", key), PROBED)
    watch(optional_module("importlib.util"), "find_spec", lambda spec, name, *_: spec is None and ("module", name), PROBED)
    watch(optional_module("ctypes.util"), "find_library", lambda path, name: path is None and ("library", name))
    watch(shutil, "which", lambda path, cmd, *_, **options: path is None and ("program", cmd))
    watch(locale, "setlocale", lambda outcome, category, locale: isinstance(outcome, Exception) and ("locale", locale))
    signal.signal(signal.SIGXFSZ, lambda *_: NOTED.append({"kind": "size", "name": "SIGXFSZ"}))
    watch(time, "tzset", unknown_zone)
    for name in ["getaddrinfo", "gethostbyname"]:
        watch(socket, name, unresolved_host)
    for name in ["connect", "connect_ex"]:
        watch(socket.socket, name, unreached_address)


def pytest_collectstart():
    LAST_PHASE["isSimulated"] = False
    del NOTED[:]
    PROBED.clear()


def pytest_runtest_logstart():
    del NOTED[:]
    PROBED.clear()


def pytest_runtest_makereport(item, call):
    test_file = str(getattr(item, "path", None) or item.fspath)
    LAST_PHASE["isSimulated"] = call.excinfo is not None and is_simulated(call.excinfo, test_file)


def is_simulated(excinfo, test_file):
    """Whether a mock or the test itself raised the error that began a failure, as a test of error handling does."""
    error, trace = excinfo.value, excinfo.tb
    while getattr(getattr(error, "__context__", None), "__traceback__", None):
        error = error.__context__
        trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    frame = trace.tb_frame
    is_of_test = frame.f_code.co_filename == test_file or MOCK_MODULE.search(frame.f_globals.get("__name__", ""))
    is_raise = bytearray(frame.f_code.co_code)[trace.tb_lasti] == dis.opmap["RAISE_VARARGS"]
    return bool(is_of_test) and is_raise and not isinstance(error, AssertionError)


def has_missed_module():
    """Whether this test has looked for a module that is not installed."""
    return any(lack["kind"] == "module" for lack in PROBED)


def clues(report):
    """Returns what was lacking since this test or file began, and the end of what a failing one printed."""
    printed = [line for _, text in report.sections for line in text.splitlines()[-20:]]
    lacks = NOTED[-50:] + [{"kind": "module", "name": name} for name in MISSING_MODULE.findall("\n".join(printed))]
    if not report.failed:
        return {"lacks": distinct(lacks)}
    explained = [line for line in u"{0}".format(report.longrepr).splitlines() if line.startswith("E ")]
    words = set(re.findall(r"\w+", "\n".join(explained)))
    named = [lack for lack in PROBED if lack["name"] in words]
    return dict(LAST_PHASE, lacks=distinct(named + lacks), printed=[line[:500] for line in explained[-40:] + printed])


def distinct(lacks):
    return [lack for index, lack in enumerate(lacks) if lack not in lacks[:index]]
