"""Finds the installed packages whose modules a run of tests has loaded. It must work on Python 2.7."""
import io
import os
import re
import sys

# A .pth file imports these at every start, whatever the tests need.
LOADED_AT_START = set(sys.modules)
METADATA_FOLDER = re.compile(r"([^-]+)-([^-]+).*[.](?:dist|egg)-info$")


def lines_of(path):
    if not os.path.isfile(path):
        return []
    with io.open(path, encoding="utf-8", errors="replace") as lines:
        return lines.read().splitlines()


def has_any(metadata, name, files):
    """Whether a package installed one of the files. Debian's packages and old eggs list only their top-level names."""
    installed = [line.split(",")[0] for line in lines_of(os.path.join(metadata, "RECORD"))]
    if installed:
        return not files.isdisjoint(installed)
    top_level = lines_of(os.path.join(metadata, "top_level.txt")) or [name.lower()]
    return any(re.split("[/.]", path)[0] in top_level for path in files)


def loaded_packages(libraries):
    """Maps the name of each package that supplied a module to its version."""
    # Asking a lazy module for an attribute would run its code.
    modules = [module for name, module in list(sys.modules.items()) if name not in LOADED_AT_START]
    paths = [object.__getattribute__(module, "__dict__").get("__file__") for module in modules if issubclass(type(module), type(sys))]
    paths = [re.sub(r"[.]pyc$", ".py", path) for path in paths if isinstance(path, str)]
    packages = {}
    for library in libraries:
        files = set(path[len(library) + 1:] for path in paths if path.startswith(library + os.sep))
        for found in filter(None, map(METADATA_FOLDER.match, sorted(os.listdir(library)) if files else [])):
            if has_any(os.path.join(library, found.group(0)), found.group(1), files):
                packages[re.sub("[_.]+", "-", found.group(1).lower())] = found.group(2)
    return packages
