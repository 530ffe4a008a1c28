"""The process that fills in vectors unasked. It runs at the lowest priority and ends when they are done."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import apsw

from brain.locks import lock_if_free
from brain.store import Store
from brain.vectors.models import ModelUnavailable, fetch_model

RETRY_SECONDS = 600  # after the model could not be had


def start_filling(store: Store, model: str, backend: str, env: Mapping[str, str]) -> None:
    """Do nothing if such a process runs already."""
    with lock_if_free(store.path.with_name("vectors.lock")) as lock:
        if lock is not None:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, store.path, model, backend],
                cwd="/",
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[lock],  # it holds the lock until it ends
                process_group=0,
            )
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)
            threading.Thread(target=process.wait, daemon=True).start()


def recent_failure(store: Store, model: str) -> str | None:
    """Why the last attempt to get this model failed, while it is too early for another."""
    failed_at = store.recall(f"failed at {model}")
    return str(store.recall(f"failure of {model}")) if failed_at and time.time() - failed_at < RETRY_SECONDS else None


def _fill(path: Path, model: str, backend: str) -> None:
    from brain.vectors.fill import fill_vectors

    store = Store.open(path)
    try:
        fill_vectors(store, fetch_model(model, backend, os.environ))
    except ModelUnavailable as error:
        with store.writing():
            store.remember(f"failure of {model}", error.message)
            store.remember(f"failed at {model}", int(time.time()))
    store.close()


if __name__ == "__main__":
    with suppress(apsw.Error, FileNotFoundError):  # the index went away; the next read starts again
        if os.path.exists(sys.argv[1]):
            _fill(Path(sys.argv[1]), *sys.argv[2:])
