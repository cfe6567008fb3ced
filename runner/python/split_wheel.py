"""Takes from a project's wheel what its checkout lacks, so that tests can import the checkout as if it were installed."""
import collections
import configparser
import email
import os
import shutil
import zipfile

SCRIPT = """#!/usr/bin/env python
import sys, {module}
sys.exit({module}.{function}())
"""


def list_files(top):
    return set(os.path.relpath(os.path.join(folder, name), top) for folder, _, names in os.walk(top) for name in names)


def find_roots(members, tracked):
    """Maps each top-level name in the wheel to the tree's folder that it came from, such as "src/" or ""."""
    votes = collections.defaultdict(collections.Counter)
    for path in sorted(tracked, key=lambda path: (len(path), path)):
        parts = path.split("/")
        for depth in range(len(parts)):
            if "/".join(parts[depth:]) in members:
                votes[parts[depth]]["".join(part + "/" for part in parts[:depth])] += 1
    return {name: counter.most_common(1)[0][0] for name, counter in votes.items()}


def write(path, content, mode=0o644):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as out:
        out.write(content)
    os.chmod(path, mode)


def write_scripts(entry_points, folder):
    parser = configparser.ConfigParser(delimiters="=", interpolation=None, strict=False)
    parser.optionxform = str
    parser.read_string(entry_points)
    for name, target in parser.items("console_scripts") if parser.has_section("console_scripts") else []:
        module, _, function = target.split("[")[0].strip().partition(":")
        write(os.path.join(folder, name), SCRIPT.format(module=module, function=function).encode(), 0o755)


def split_wheel(path, tree, tracked, output):
    """Writes three folders under `output`, and returns what the wheel says of the project.

    generated/ has the files to add to the tree, site/ has the package's metadata, and bin/ has its commands.
    """
    os.makedirs(os.path.join(output, "site"))
    shipped = []
    with zipfile.ZipFile(path) as wheel:
        members = set(name for name in wheel.namelist() if not name.endswith("/"))
        roots = find_roots(members, tracked)
        for member in sorted(members):
            top = member.split("/")[0]
            if top not in roots:
                wheel.extract(member, os.path.join(output, "site"))
            elif roots[top] + member in tracked:
                shipped.append(roots[top] + member)
            else:
                write(os.path.join(output, "generated", roots[top] + member), wheel.read(member))

        info = next(name for name in members if name.count("/") == 1 and name.endswith(".dist-info/METADATA"))
        metadata = email.message_from_string(wheel.read(info).decode("utf8", "replace"))
        entry_points = info.replace("METADATA", "entry_points.txt")
        if entry_points in members:
            write_scripts(wheel.read(entry_points).decode(), os.path.join(output, "bin"))

    # A wheel leaves out the compiled translations that its manifest does not list.
    for name in tracked:
        compiled = name[:-2] + "mo"
        if name.endswith(".po") and compiled not in tracked and os.path.isfile(os.path.join(tree, compiled)):
            os.makedirs(os.path.dirname(os.path.join(output, "generated", compiled)), exist_ok=True)
            shutil.copyfile(os.path.join(tree, compiled), os.path.join(output, "generated", compiled))

    return {
        "name": metadata["Name"],
        "requiresDist": metadata.get_all("Requires-Dist", []),
        "roots": sorted(set(root.rstrip("/") or "." for root in roots.values())),
        "modules": [name for name in shipped if name.endswith(".py")],
    }
