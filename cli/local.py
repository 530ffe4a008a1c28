"""Runs a command in the caller's own process."""

import os
import sys

from cli.app import run
from cli.call import Call


def run_here() -> int:
    return run(Call(sys.argv[1:], os.getcwd(), dict(os.environ), stdin=0, stdout=1, stderr=2))
