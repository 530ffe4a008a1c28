"""Fixtures that run `brain` as a person or as an agent, whoever runs the tests.

`person(repo, "trust", typed="y\\n")` and `agent(repo, "trust", code=1)` both give the command a real terminal as its
stdin, and pipes for its output. `under` names a program to run it under, such as a stand-in for a harness.
"""

import os
import pty
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

BRAIN = str(Path(sys.executable).with_name("brain"))

# The first process leaves at once, so that the second is adopted and the test runner is no longer above it.
DETACH = """
import fcntl, os, subprocess, sys, termios, time
first = os.getpid()
if os.fork():
    os._exit(0)
while os.getppid() == first:
    time.sleep(0.001)
os.setsid()
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
os.write(int(sys.argv[1]), b"%d" % subprocess.call(sys.argv[2:]))
"""


def run_in_terminal(repo, *words, typed="", code=0, env=None, under=()):
    keyboard, terminal = pty.openpty()
    exit_code, report = os.pipe()
    try:
        os.write(keyboard, typed.encode() + b"\x04")  # a question past what is typed gets an end of input
        command = [sys.executable, "-IS", "-c", DETACH, str(report), *under, BRAIN, *words]
        options = {"cwd": repo.root, "env": repo.env | (env or {}), "stdin": terminal, "pass_fds": [report]}
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
        os.write(report, b" ")
        assert os.read(exit_code, 16).strip() == b"%d" % code, done.stderr + done.stdout
    finally:
        for descriptor in (keyboard, terminal, exit_code, report):
            os.close(descriptor)
    return subprocess.CompletedProcess(words, code, done.stdout, done.stderr)


@pytest.fixture
def person():
    return run_in_terminal


@pytest.fixture
def agent():
    return partial(run_in_terminal, env={"BRAIN_ACTOR": "test-agent", "BRAIN_SESSION": "test-session"})
