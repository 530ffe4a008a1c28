"""Runs one check."""

import os
import signal
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from brain.redaction.project import redactor_for
from brain.tasks.records import CheckRun
from brain.tasks.wording import plain

TIMED_OUT = 124  # as timeout(1) exits
READ_BYTES = 64 * 1024  # far more than is kept, so that no secret is cut in two before it is masked
KEPT_CHARACTERS = 2000


def run_check(command: str, root: Path, env: Mapping[str, str], timeout: float) -> CheckRun:
    """Its output goes to a file, since a pipe would stay open for as long as any child of it lives."""
    start, env = time.monotonic(), {name: value for name, value in env.items() if name != "BRAIN_HMAC_KEY"}
    with TemporaryFile() as output:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=root,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            status, remark = process.wait(timeout), ""
        except subprocess.TimeoutExpired:
            status, remark = TIMED_OUT, f"\nStopped after {timeout:g} seconds."
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        output.seek(max(output.seek(0, os.SEEK_END) - READ_BYTES, 0))
        printed = plain(output.read().decode(errors="replace")) + remark if status else ""
    end = redactor_for(root, env).text(printed)[-KEPT_CHARACTERS:].strip()
    return CheckRun(command, status if status >= 0 else 128 - status, round(time.monotonic() - start, 2), end)
