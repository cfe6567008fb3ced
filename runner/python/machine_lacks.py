"""Notes what a test asks of the machine and does not get, such as a program or a locale.

Code often catches such an error, and the test then fails on an ordinary assertion that does not name the cause.
This module is a pytest plugin. run_tests.py reports its notes, and src/benchmark/languages/python/failure-outcome.ts judges them.
It must work on Python 2.7.
"""
import errno
import functools
import locale
import os
import shutil
import signal
import socket
import subprocess
import time

COMMAND_NOT_FOUND = 127
# Ports from here up are given out by the system, so a test's own server has one.
FIRST_EPHEMERAL_PORT = 32768
NOTED = []


def watch(owner, name, find_lack):
    """Wraps a function. `find_lack` gets its result or error, and its arguments, and returns a kind and a name or None."""
    original = getattr(owner, name, None)

    def note(outcome, args, options):
        try:
            kind, what = find_lack(outcome, *args, **options)
            NOTED.append({"kind": kind, "name": u"{0}".format(what)[:100]})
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


def unfound_command(_, process, *args, **options):
    if process.returncode == COMMAND_NOT_FOUND:
        return "program", process.args if isinstance(process.args, str) else " ".join(map(str, process.args))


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


def pytest_load_initial_conftests():
    watch(subprocess.Popen, "_execute_child", unstarted_program)
    watch(subprocess.Popen, "_handle_exitstatus", unfound_command)
    watch(os, "system", lambda status, command: status >> 8 == COMMAND_NOT_FOUND and ("program", command))
    watch(shutil, "which", lambda path, cmd, *_, **options: path is None and ("program", cmd))
    watch(locale, "setlocale", lambda outcome, category, locale: isinstance(outcome, Exception) and ("locale", locale))
    signal.signal(signal.SIGXFSZ, lambda *_: NOTED.append({"kind": "size", "name": "SIGXFSZ"}))
    watch(time, "tzset", unknown_zone)
    for name in ["getaddrinfo", "gethostbyname"]:
        watch(socket, name, unresolved_host)
    for name in ["connect", "connect_ex"]:
        watch(socket.socket, name, unreached_address)


def pytest_collectstart():
    del NOTED[:]


def pytest_runtest_logstart():
    del NOTED[:]


def clues(report):
    """Returns what was lacking since this test or file began, and the end of what a failing one printed."""
    lacks = [lack for index, lack in enumerate(NOTED[-50:]) if lack not in NOTED[-50:][:index]]
    if not report.failed:
        return {"lacks": lacks}
    explained = [line for line in u"{0}".format(report.longrepr).splitlines() if line.startswith("E ")]
    printed = [line for _, text in report.sections for line in text.splitlines()[-20:]]
    return {"lacks": lacks, "printed": [line[:500] for line in explained[-40:] + printed]}
