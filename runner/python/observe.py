"""A pytest plugin that notes where a test failed, and with what values. Like run_tests.py, it must work on Python 2.7."""
import inspect
import os
import re

MAX_LENGTH, MAX_ITEMS, MAX_DEPTH = 2000, 20, 4
FRAMEWORK = re.compile(r"(_?pytest|unittest2?)(\.|$)")
BRACKETS = {list: u"[%s]", tuple: u"(%s)", set: u"{%s}", frozenset: u"frozenset({%s})", dict: u"{%s}"}
CURRENT = {}


def show(value, depth=0):
    """Like `repr`, but bounded, with sets in order, and with classes and functions as code would name them."""
    kind = type(value)
    if kind in BRACKETS and value:
        if depth == MAX_DEPTH:
            return BRACKETS[kind] % "..."
        items = sorted(value, key=repr) if kind in (set, frozenset) else list(value)
        parts = [show(item, depth + 1) + (": " + show(value[item], depth + 1) if kind is dict else "") for item in items[:MAX_ITEMS]]
        end = ", ..." if len(items) > MAX_ITEMS else "," if kind is tuple and len(items) == 1 else ""
        return (BRACKETS[kind] % (", ".join(parts) + end))[:MAX_LENGTH]
    if kind is type or inspect.isfunction(value):
        return value.__name__
    return text_of(repr, value)


def text_of(convert, value):
    try:
        text = convert(value)
        return (text.decode("utf-8", "replace") if isinstance(text, bytes) else text)[:MAX_LENGTH]
    except Exception:
        return text_of(repr, value) if convert is str else "<%s object>" % type(value).__name__


def is_framework(trace):
    return bool(FRAMEWORK.match(trace.tb_frame.f_globals.get("__name__") or ""))


def observe(item, error, trace):
    traces = []
    while trace:
        traces.append(trace)
        trace = trace.tb_next
    test_file = os.path.realpath(str(getattr(item, "path", None) or item.fspath))
    in_file = [each for each in traces if os.path.realpath(each.tb_frame.f_code.co_filename) == test_file]
    own = [each for each in in_file if each.tb_frame.f_code.co_name == item.name.partition("[")[0]][-1:]
    below = traces[traces.index(own[0]) + 1 :] if own else traces
    # `raises` and its like fail inside the framework. If the wrong error came, it is the context of that failure.
    is_check = all(map(is_framework, below)) and (isinstance(error, AssertionError) or type(error).__name__ == "Failed")
    compared = CURRENT.get("compared") if isinstance(error, AssertionError) else None
    if is_check and below:
        names, _, _, values = inspect.getargvalues(below[0].tb_frame)
        if below[0].tb_frame.f_code.co_name.startswith("assert"):
            compared = [show(values.get(name)) for name in names[1:3] if name != "msg"]
        if getattr(error, "__context__", None) and below[0].tb_frame.f_code.co_name == "__exit__":
            error, is_check = error.__context__, False
    variables = list(own[0].tb_frame.f_locals.items()) if own else []
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    return {
        "line": own[0].tb_lineno if own else None,
        "error": None if is_check else u"{0}: {1}".format(type(error).__name__, text_of(str, error)).rstrip(": "),
        "compared": compared or [],
        "parameters": dict((name, show(value)) for name, value in parameters.items()),
        # pytest's own variables start with "@".
        "variables": dict((name, show(value)) for name, value in variables if name[0] != "@" and name != "self"),
    }


def pytest_runtest_logstart():
    CURRENT.clear()


def pytest_assertrepr_compare(left, right):
    CURRENT["operands"] = left, right


def pytest_runtest_makereport(item, call):
    operands = CURRENT.pop("operands", ())
    if call.excinfo is None or "observed" in CURRENT:
        return
    # A test's mocks may still be in place, and its values may be broken. Neither may change its outcome.
    try:
        CURRENT["compared"] = [show(value) for value in operands]
        CURRENT["observed"] = observe(item, call.excinfo.value, call.excinfo.tb)
    except Exception:
        pass


def observed():
    """Returns what was seen of the current test's first failure, if it has had one."""
    return CURRENT.get("observed")
