"""Builds a wheel of a project or of a source distribution, and writes a result as JSON.

Usage: python build_wheel.py JOB.json. src/benchmark/languages/python/build-wheel.ts writes the job, and reads the result.
This script runs in the sandbox, without the network. If the build needs a package that it was not given, the result
names that package, and the script is run again. It must work on Python 3.6.
"""
import builtins
import glob
import importlib
import json
import os
import runpy
import shutil
import sys

# Outside a sandbox, this import would leave a __pycache__ folder in the installed tool.
sys.dont_write_bytecode = True
from split_wheel import list_files, split_wheel

with open(sys.argv[1]) as job_file:
    JOB = json.load(job_file)
WORK = os.getcwd()


def finish(**result):
    with open(JOB["result"], "w") as out:
        json.dump(result, out)
    sys.stdout.flush()
    os._exit(0)


def as_list(requirements):
    if isinstance(requirements, str):
        requirements = requirements.splitlines()
    return [str(each).strip() for each in requirements or [] if str(each).strip()]


def require(requirements):
    """Ends this run if the build asks for a requirement that it has not been given."""
    lacking = [each for each in as_list(requirements) if each not in JOB["given"]]
    if lacking:
        finish(needs=lacking)
    return []


def unpack(archive):
    shutil.unpack_archive(archive, "unpacked")
    entries = glob.glob("unpacked/*")
    os.rename(entries[0] if len(entries) == 1 else "unpacked", "tree")


def build_with_setuptools(output):
    """Runs setup.py itself, since setuptools had no build hooks before 2017. Returns its `tests_require`."""
    import setuptools

    tests_require = []
    setup = setuptools.setup

    def recording_setup(**options):
        tests_require.extend(as_list(options.get("tests_require")))
        return setup(**options)

    setuptools.setup = recording_setup
    setuptools.dist.Distribution.fetch_build_eggs = lambda _, requirements: require(requirements)
    sys.argv[:] = ["setup.py", "bdist_wheel", "--dist-dir", output]
    sys.path.insert(0, os.getcwd())
    try:
        if os.path.exists("setup.py"):
            # In a real main script `__builtins__` is the module, and some setup.py files set attributes on it.
            runpy.run_path("setup.py", {"__builtins__": builtins}, "__main__")
        else:
            setuptools.setup()
    except SystemExit as stop:
        if stop.code:
            raise
    return tests_require


def build_with_backend(output):
    sys.path[:0] = [os.path.abspath(path) for path in JOB["backendPath"]]
    module, _, attribute = JOB["backend"].partition(":")
    backend = importlib.import_module(module)
    for name in filter(None, attribute.split(".")):
        backend = getattr(backend, name)
    require(getattr(backend, "get_requires_for_build_wheel", lambda _: [])(None))
    backend.build_wheel(output)
    return []


def compile_translations():
    """Compiles each gettext catalogue that has no compiled form. Projects often leave this to a release script."""
    import polib

    for path in list_files("."):
        if path.endswith(".po") and "/LC_MESSAGES/" in path and not os.path.exists(path[:-2] + "mo"):
            try:
                polib.pofile(path).save_as_mofile(path[:-2] + "mo")
            except (IOError, ValueError):
                pass  # A project may keep a damaged catalogue for its tests.


def main():
    if JOB["step"] == "unpack":
        unpack(JOB["archive"])
        for name in ["pyproject.toml", "setup.cfg"]:
            if os.path.isfile(os.path.join("tree", name)):
                shutil.copyfile(os.path.join("tree", name), name)
        finish()

    os.chdir("tree")
    tracked = list_files(".")
    if "polib" in JOB["given"]:
        compile_translations()
    output = os.path.join(WORK, "wheels")
    os.makedirs(output, exist_ok=True)
    tests_require = build_with_backend(output) if JOB.get("backend") else build_with_setuptools(output)

    os.chdir(WORK)
    wheel = os.listdir(output)[0]
    os.rename(os.path.join(output, wheel), "built.whl")
    project = split_wheel("built.whl", "tree", tracked, "parts") if JOB["step"] == "project" else {}
    finish(wheel=wheel, testsRequire=tests_require, **project)


if __name__ == "__main__":
    main()
