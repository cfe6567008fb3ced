"""Finds the collected tests that each of a job's names stands for. Like run_tests.py, it must work on Python 2.7."""
import datetime
import os
import re
import sys
import tempfile
import time

# The folders that differ from run to run, each with what is written for it in an id.
FOLDERS = {tempfile.gettempdir(): "/tmp", os.path.expanduser("~"): "~", os.getcwd(): "."}
FOLDERS.pop("/tmp", None)
if sys.prefix != getattr(sys, "base_prefix", sys.prefix):
    FOLDERS[sys.prefix] = ".venv"
FOLDER = re.compile("(?<![\\w.~])(?:%s)(?![\\w.])" % "|".join(map(re.escape, sorted(FOLDERS, key=len, reverse=True))))
# pytest escapes control characters in an id, so these are free to mark its parts that vary.
ANY_FOLDER, ANY_WORD, ANY_TEXT = "\x01", "\x02", "\x03"
WILDCARDS = {ANY_FOLDER: r"(?:[/~.]|\w:).*", ANY_WORD: r" ?\w+", ANY_TEXT: ".*"}
PARAMETERS = re.compile(r"((^|::)\w+)\[.*", re.UNICODE | re.DOTALL)
NAME_END = re.compile(r"\[|::| |$")
# A shift that changes the year, the month, the day, the weekday, the hour, the minute and the second.
CLOCK_SHIFT = datetime.timedelta(days=400, hours=13, minutes=31, seconds=17).total_seconds()


def portable(test, folder=None):
    """Writes this machine's folders in a test's parameters as they would be written on any machine, or as `folder`."""
    function, bracket, parameters = test.partition("[")
    return function + bracket + FOLDER.sub(lambda match: folder or FOLDERS[match.group()], parameters)


def without_parameters(name):
    return PARAMETERS.sub(r"\1", name) if "[" in name else name


def possible_names(test):
    """Lists the names that stand for a test: its id, its function, its classes and its file, with or without the file."""
    function = without_parameters(test)
    parts = function.split("::")
    endings = ["::".join(parts[start:]) + test[len(function) :] for start in range(len(parts))]
    # Some datasets took their ids from pytest's log, and cut them at the first space.
    return [ending[: cut.start()] for ending in endings for cut in NAME_END.finditer(ending)]


def match_names(names, tests, collect_again):
    """Returns the names that stand for each test. `collect_again` lists the ids of another run, at another time."""
    ids = [portable(test) for test in tests]
    wanted, exact = set(names), set(names) & set(ids)
    matched = [[name for name in possible_names(id) if name in wanted and (name == id or name not in exact)] for id in ids]

    # A case whose id has a path, the time or a random value has another id in each run.
    found = set(name for each in matched for name in each)
    missing = [name for name in names if name not in found and name != without_parameters(name)]
    functions = set(map(without_parameters, missing))
    free = [at for at, id in enumerate(ids) if id not in exact and functions.intersection(possible_names(id))]
    if not free:
        return matched
    again = same_cases(tests, collect_again())
    patterns = [(at, pattern_of(tests[at], again[at])) for at in free]
    names_by_cases = {}
    for name in missing:
        names_by_cases.setdefault(tuple(at for at, pattern in patterns if pattern.match(name)), []).append(name)
    for cases, alike in names_by_cases.items():
        # Cases that differ only in what varies can be told apart by their order, if all of them are named.
        for index, at in enumerate(cases):
            matched[at].extend([alike[index]] if len(alike) == len(cases) else alike)
    return matched


def same_cases(tests, others):
    """Returns each test's id in another run, by its place among its function's cases. Failing that, its own id."""
    own, other = by_function(tests), by_function(others)
    twins = {}
    for function, cases in own.items():
        if len(other.get(function, [])) == len(cases):
            twins.update(zip(cases, other[function]))
    return [twins.get(test, test) for test in tests]


def by_function(tests):
    cases = {}
    for test in tests:
        cases.setdefault(without_parameters(test), []).append(test)
    return cases


def pattern_of(test, again):
    """Makes the pattern of a test's names in any run. Its folders may vary, and so may each word that differs in `again`."""
    function = without_parameters(test)
    words, others = [re.split(r"(\W+)", portable(id, ANY_FOLDER)[len(function) :].replace("  ", " ")) for id in (test, again)]
    template = function + "[" + ANY_TEXT + "]"
    if words[1::2] == others[1::2]:
        varies = [word != other or (test != again and word in ("AM", "PM")) for word, other in zip(words, others)]
        template = function + "".join(ANY_WORD if is_varying else word for word, is_varying in zip(words, varies))
    options = "|".join(re.escape(name) for name in possible_names(template) if name != without_parameters(name))
    for mark, wildcard in WILDCARDS.items():
        options = options.replace(re.escape(mark), wildcard)
    return re.compile("(?:%s)$" % options)


def shift_clock():
    """Moves this process's clock, so that every part of a date or a time that a test module reads is different."""
    real = dict(vars(time))
    time.time = now = lambda: real["time"]() + CLOCK_SHIFT
    for name in ["localtime", "gmtime", "ctime"]:
        setattr(time, name, lambda seconds=None, name=name: real[name](now() if seconds is None else seconds))
    time.asctime = lambda moment=None: real["asctime"](moment or time.localtime())
    time.strftime = lambda form, moment=None: real["strftime"](form, moment or time.localtime())
    methods = {
        "now": classmethod(lambda cls, tz=None: cls.fromtimestamp(now(), tz)),
        "utcnow": classmethod(lambda cls: cls(1970, 1, 1) + datetime.timedelta(seconds=now())),
    }
    datetime.datetime = type("datetime.datetime", (datetime.datetime,), methods)
