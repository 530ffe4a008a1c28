"""What still works where Python has no PTYs, Unix sockets or file locks."""

import subprocess
import sys

# Only Brain's own modules are told that they run on Windows, since the libraries installed here are built for Linux.
AS_ON_WINDOWS = """
import builtins, pkgutil, sys, types

PACKAGES = ["brain", "cli", "indexers", "sdd", "vault"]
MISSING = {"fcntl", "grp", "pty", "pwd", "pyghostty", "resource", "termios", "tty"}
real_import = builtins.__import__

class Windows(types.ModuleType):
    platform = "win32"
    def __getattr__(self, name):
        return getattr(sys, name)

def lacking(name, importer=None, *rest, **more):
    if (importer or {}).get("__name__", "").partition(".")[0] in [*PACKAGES, "terminals"]:
        if name.partition(".")[0] in MISSING:
            raise ModuleNotFoundError(f"No module named {name!r}")
        if name == "sys":
            return Windows("sys")
    return real_import(name, importer, *rest, **more)

builtins.__import__ = lacking
"""
IMPORT_THE_REST = """
for package in PACKAGES:
    for module in pkgutil.walk_packages(__import__(package).__path__, f"{package}."):
        if not module.name.endswith("__main__"):
            __import__(module.name)
            print(module.name)
"""


def run_as_on_windows(repo, code, *words):
    command = [sys.executable, "-P", "-c", AS_ON_WINDOWS + code, *words]
    return subprocess.run(command, cwd=repo.root, env=repo.env | {"BRAIN_SERVER": ""}, capture_output=True, text=True)


def test_all_but_the_terminals_is_imported(repo):
    done = run_as_on_windows(repo, IMPORT_THE_REST)
    assert done.returncode == 0, done.stderr
    assert {"brain.api", "brain.ledger", "cli.commands.pull"} <= set(done.stdout.split())


def test_help_works_and_a_command_says_what_it_lacks(repo):
    launch = "from cli.launcher import main; main()"
    assert "context" in run_as_on_windows(repo, launch, "--help").stdout
    refused = run_as_on_windows(repo, launch, "search", "anything")
    assert (refused.returncode, "run Brain in WSL" in refused.stderr) == (1, True)
