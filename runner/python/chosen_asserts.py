"""Spares pytest from rewriting the `assert` statements of tests that will not run, which takes most of a short run.

Rewriting only adds the values to a failure's message. Like run_tests.py, this module must work on Python 2.7.
"""
import ast
import os
import re

TEST_NAME = re.compile(r"test\w*$")


def rewrite_only(functions, files):
    """`functions` are the selected names without their parameters. If one may be a file or a class, all is rewritten."""
    from _pytest.assertion import rewrite

    chosen = set(function.split("::")[-1] for function in functions)
    if not all(map(TEST_NAME.match, chosen)):
        return
    paths = set(map(os.path.abspath, files))
    # A test that is named anywhere but in its definition may be called by another.
    for path in filter(os.path.isfile, paths):
        with open(path, "rb") as source:
            chosen.update(re.findall(r"(?<!def )\btest\w*", source.read().decode("latin-1")))

    def unused_tests(parent):
        for node in parent.body:
            name = getattr(node, "name", None)
            if name is None or name in chosen:
                continue
            if isinstance(node, ast.ClassDef):
                for method in unused_tests(node):
                    yield method
            elif TEST_NAME.match(name) and not any("fixture" in ast.dump(each) for each in node.decorator_list):
                yield node

    rewrite_asserts = rewrite.rewrite_asserts

    def rewrite_chosen(module, *args, **options):
        # Which argument is the file's path depends on pytest's version.
        is_selected = any(str(arg) in paths for arg in args if not isinstance(arg, bytes))
        bodies = [(test, test.body) for test in unused_tests(module)] if is_selected else []
        for test, _ in bodies:
            test.body = []
        rewrite_asserts(module, *args, **options)
        for test, body in bodies:
            test.body = body

    rewrite.rewrite_asserts = rewrite_chosen
