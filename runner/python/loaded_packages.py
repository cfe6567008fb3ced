"""Finds the installed packages whose modules a run of tests has loaded. It must work on Python 2.7."""
import os
import re
import sys

# A .pth file imports these at every start, whatever the tests need.
LOADED_AT_START = set(sys.modules)
encode = getattr(os, "fsencode", str)
METADATA_FOLDER = re.compile(r"([^-]+)-([^-]+).*[.](?:dist|egg)-info$")


def read(path):
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read()


def has_any(metadata, name, files):
    """Whether a package installed one of the files, which are grouped by their top-level names."""
    record = read(os.path.join(metadata, "RECORD"))
    if not record:
        # Debian's packages and old eggs list only their top-level names.
        top_level = read(os.path.join(metadata, "top_level.txt")).split() or [encode(name.lower())]
        return any(top in files for top in top_level)
    lines = b"\n" + record
    return any(b"\n" + path + b"," in lines for top in files if b"\n" + top in lines for path in files[top])


def loaded_packages(libraries):
    """Maps the name of each package that supplied a module to its version."""
    # Asking a lazy module for an attribute would run its code.
    modules = [module for name, module in list(sys.modules.items()) if name not in LOADED_AT_START]
    paths = [object.__getattribute__(module, "__dict__").get("__file__") for module in modules if issubclass(type(module), type(sys))]
    paths = [re.sub(r"[.]pyc$", ".py", path) for path in paths if isinstance(path, str)]
    packages = {}
    for library in libraries:
        files = {}
        for path in [encode(path[len(library) + 1:]) for path in paths if path.startswith(library + os.sep)]:
            files.setdefault(re.split(b"[/.]", path)[0], []).append(path)
        for found in filter(None, map(METADATA_FOLDER.match, sorted(os.listdir(library)) if files else [])):
            if has_any(os.path.join(library, found.group(0)), found.group(1), files):
                packages[re.sub("[_.]+", "-", found.group(1).lower())] = found.group(2)
    return packages
