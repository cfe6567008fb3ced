"""Measures which statements and branches of some files run in this process.

Each file is compiled with a call before every statement and at the start of every branch. That needs no package in the
environment, and works alike on every Python 3. Python 2.7 must be able to import this module, and measures nothing.
"""
import ast
import os
import sys

PROBE = "__covered__"
# The file, the kind and the line of each probe, by its number.
PROBES = []
REACHED = set()


def is_text(node):
    """Whether a statement is only a string, as a docstring is."""
    value = node.value if isinstance(node, ast.Expr) else None
    return type(value).__name__ == "Str" or (type(value).__name__ == "Constant" and isinstance(value.value, str))


def is_constant(node):
    return type(node).__name__ in ("Constant", "NameConstant", "Num")


class Prober(object):
    """Adds the probes to one file's syntax tree."""

    def __init__(self, path):
        self.path = path

    def probe(self, kind, line):
        PROBES.append((self.path, kind, line))
        statement = ast.parse("%s(%d)" % (PROBE, len(PROBES) - 1)).body[0]
        return ast.increment_lineno(statement, line - 1)

    def block(self, statements, is_in_function):
        probed, waiting = [], []
        for node in statements:
            has_no_code = isinstance(node, (ast.Global, ast.Nonlocal)) or is_text(node)
            is_declaration = is_in_function and isinstance(node, ast.AnnAssign) and node.value is None
            if not has_no_code and not is_declaration:
                waiting += [self.probe("lines", each.lineno) for each in getattr(node, "decorator_list", []) + [node]]
            # Nothing may come before a docstring, or before an import from __future__.
            if not has_no_code and getattr(node, "module", None) != "__future__":
                probed, waiting = probed + waiting, []
            self.visit(node, is_in_function)
            probed.append(node)
        return probed + waiting

    def visit(self, node, is_in_function):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            is_in_function = not isinstance(node, ast.ClassDef)
        for field in ("body", "orelse", "finalbody"):
            if getattr(node, field, None):
                setattr(node, field, self.block(getattr(node, field), is_in_function))
        for clause in getattr(node, "handlers", []) + getattr(node, "cases", []):
            self.visit(clause, is_in_function)

        if isinstance(node, (ast.For, ast.AsyncFor)) or (isinstance(node, (ast.If, ast.While)) and not is_constant(node.test)):
            for block in (node.body, node.orelse):
                block.insert(0, self.probe("branches", node.lineno))
        elif isinstance(node, ast.ExceptHandler):
            reached = self.probe("lines", node.lineno)
            if node.type:
                node.type = ast.BoolOp(ast.Or(), [reached.value, node.type])
            else:
                node.body.insert(0, reached)
        elif hasattr(node, "cases"):
            node.cases = [each for case in node.cases for each in self.with_probes(case)]

    def with_probes(self, case):
        """Puts a `case` between two that never match, and whose guards say that it was tried, and that it did not match."""
        line = case.pattern.lineno

        def passing(kind):
            return ast.match_case(ast.MatchAs(), self.probe(kind, line).value, [ast.Pass()])

        if not case.guard and always_matches(case.pattern):
            return [passing("lines"), case]
        case.body.insert(0, self.probe("branches", line))
        return [passing("lines"), case, passing("branches")]


def always_matches(pattern):
    if isinstance(pattern, ast.MatchOr):
        return always_matches(pattern.patterns[-1])
    return isinstance(pattern, ast.MatchAs) and (pattern.pattern is None or always_matches(pattern.pattern))


def start(paths):
    """Makes every later import of these files run them with probes."""
    if not paths or sys.version_info[0] == 2:
        return
    import builtins
    from importlib.machinery import SourceFileLoader

    trees = {}
    for path in paths:
        with open(path, "rb") as source:
            tree = ast.parse(source.read(), path)
        Prober(path).visit(tree, False)
        trees[os.path.realpath(path)] = ast.fix_missing_locations(tree)
    get_code, realpath = SourceFileLoader.get_code, os.path.realpath

    def get_probed_code(loader, name):
        tree = trees.get(realpath(loader.path))
        return compile(tree, loader.path, "exec", dont_inherit=True) if tree else get_code(loader, name)

    SourceFileLoader.get_code = get_probed_code
    setattr(builtins, PROBE, REACHED.add)


def result():
    """Lists each line and each branch, with whether it ran. Returns None if nothing was measured."""
    lines, branches = {}, []
    for number, (path, kind, line) in enumerate(PROBES):
        place = {"file": path, "line": line, "hasRun": number in REACHED}
        if kind == "branches":
            branches.append(place)
        elif place["hasRun"] or (path, line) not in lines:
            lines[path, line] = place
    return {"lines": list(lines.values()), "branches": branches} if PROBES else None
