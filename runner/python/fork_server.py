"""Forks this process for each run, so that what it has imported need not be imported again. For Python 3 on Linux.

src/benchmark/sandbox/fork-server.ts starts the server in a sandbox, and describes the messages. There are four processes:

    server      only forks and waits. It reads no request, so a fork's memory holds nothing of an earlier run.
    supervisor  takes one request, passes the run's output on, and replies. The run cannot see it.
    init        is process 1 of the run's own sandbox. When it ends, the kernel kills every process that is left there.
    run         returns from `serve`.
"""
import json
import os
import random
import signal
import socket

import nested_sandbox

MESSAGES, OUTPUT = 4, 5


def serve():
    """Returns once for each request, in a new process and a new sandbox, with the arguments that were asked for."""
    if not can_be_forked():
        os._exit(1)
    layout = nested_sandbox.Layout()
    reply(isReady=True)
    while os.fork():
        if os.wait()[1] != 0:
            os._exit(1)
    try:
        args = supervise(layout)
    except BaseException:
        os._exit(1)
    # Python 3.6 does not do this at a fork.
    random.seed()
    return args


def can_be_forked():
    """A run would lack any thread, process or open file that a package has by now. Process 1 is bubblewrap's."""
    processes = set(name for name in os.listdir("/proc") if name.isdigit())
    is_alone = processes == {"1", str(os.getpid())} and len(os.listdir("/proc/self/task")) == 1
    return is_alone and not any(map(is_opened_by_python, descriptors()))


def descriptors():
    return [int(name) for name in os.listdir("/proc/self/fd")]


def is_opened_by_python(descriptor):
    try:
        return not os.get_inheritable(descriptor)
    except OSError:
        return False  # It was the one with which the descriptors were listed.


def reply(**fields):
    os.write(MESSAGES, (json.dumps(fields) + "\n").encode("ascii"))


def refuse():
    reply(isRefused=True)
    os._exit(1)


def supervise(layout):
    with open(MESSAGES, "rb", closefd=False) as messages:
        args = json.loads(messages.readline().decode("utf-8"))
    # A plain run's output is a socket too.
    output, run_output = socket.socketpair()
    try:
        nested_sandbox.leave_user_and_processes()
        init = os.fork()
    except OSError:
        refuse()
    if init == 0:
        output.close()
        return start_run(layout, run_output.detach(), args)
    run_output.close()

    if not output.recv(1):
        refuse()
    printed = 0
    with open(OUTPUT, "wb") as passed_on:
        for chunk in iter(lambda: output.recv(2 ** 16), b""):
            printed += passed_on.write(chunk)
            passed_on.flush()
    reply(exitCode=exit_code(os.waitpid(init, 0)[1]), printed=printed)
    os._exit(0)


def start_run(layout, output, args):
    """Is the sandbox's process 1. Returns only in the run."""
    nested_sandbox.enter(layout)
    for source, targets in [(os.open(os.devnull, os.O_RDONLY), [0]), (output, [1, 2])]:
        for target in targets:
            os.dup2(source, target)
    os.closerange(3, max(descriptors()) + 1)
    # The first byte tells the supervisor that the sandbox is complete.
    os.write(1, b".")
    # Process 1 gets only the signals that it handles.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_DFL)
    run = os.fork()
    if run == 0:
        signal.signal(signal.SIGINT, on_interrupt)
        return args
    while True:
        ended, status = os.wait()
        if ended == run:
            os._exit(exit_code(status))


def exit_code(status):
    """Reports a signal as bubblewrap does."""
    return 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
