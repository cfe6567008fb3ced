"""Spares pytest from rewriting the `assert` statements whose failure nobody will read, which takes much of a run.

Rewriting only adds the values to a failure's message. Like run_tests.py, this module must work on Python 2.7.
"""
import ast
import os
import re
import sys

TEST_NAME = re.compile(r"test\w*$")


def rewrite_only(functions, files, needs_no_reasons):
    """`functions` are the selected names without their parameters. If one may be a file or a class, any test may run."""
    from _pytest.assertion import rewrite

    chosen = set(function.split("::")[-1] for function in functions)
    may_any_run = not all(map(TEST_NAME.match, chosen))
    paths = set(map(os.path.abspath, files))
    # A test that is named anywhere but in its definition may be called by another.
    called = set()
    for path in filter(os.path.isfile, paths):
        with open(path, "rb") as source:
            called.update(re.findall(r"test(?<!\wtest)(?<!def test)\w*", source.read().decode("latin-1")))

    def tests_in(parent):
        for node in parent.body:
            name = getattr(node, "name", None)
            if name is None or name in called:
                continue
            if isinstance(node, ast.ClassDef):
                for method in tests_in(node) if name not in chosen else []:
                    yield method
            elif TEST_NAME.match(name) and not any("fixture" in ast.dump(each) for each in node.decorator_list):
                yield node

    rewrite_asserts = rewrite.rewrite_asserts

    def rewrite_chosen(module, *args, **options):
        # Which argument is the file's path depends on pytest's version.
        is_selected = any(str(arg) in paths for arg in args if not isinstance(arg, bytes))
        hidden = []
        for test in tests_in(module) if is_selected else []:
            if not (may_any_run or test.name in chosen):
                hidden.append((test, test.body))
                test.body = []
            elif needs_no_reasons and sys.version_info[0] > 2:
                # An `assert` inside another statement is left to pytest, since the test may catch its error and read it.
                test.body = [without_reason(each) if isinstance(each, ast.Assert) else each for each in test.body]
        rewrite_asserts(module, *args, **options)
        for test, body in hidden:
            test.body = body

    rewrite.rewrite_asserts = rewrite_chosen


def without_reason(assertion):
    """Makes `if not TEST: raise AssertionError(MESSAGE)`, which pytest leaves alone, and no option of the compiler removes."""

    def placed(node):
        return ast.copy_location(node, assertion)

    error = ast.Call(placed(ast.Name("AssertionError", ast.Load())), [assertion.msg] if assertion.msg else [], [])
    return placed(ast.If(placed(ast.UnaryOp(ast.Not(), assertion.test)), [placed(ast.Raise(placed(error), None))], []))
