"""Times whole commands under a clean environment, and watches the memory of all the processes that they start."""

import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

MEGABYTE = 1_000_000


class Tool(NamedTuple):
    """A program, the folder that it works on, and an environment with a HOME of its own."""

    program: str
    folder: Path
    env: dict[str, str]

    def run(self, *words: str, expect: str = "", **env: str) -> float:
        """Seconds, from before the process starts until its output ends."""
        started = time.perf_counter()
        done = subprocess.run(
            [self.program, *words], cwd=self.folder, env=self.env | env, stdin=subprocess.DEVNULL, capture_output=True
        )
        seconds = time.perf_counter() - started
        if done.returncode or expect.encode() not in done.stdout:
            raise SystemExit(
                f"{self.program} {words} failed: {done.stderr.decode()[-500:]}{done.stdout.decode()[:500]}"
            )
        return seconds

    def processes(self) -> list[psutil.Process]:
        """All that run with this HOME, detached ones too."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.create_time() >= _STARTED and process.environ().get("HOME") == self.env["HOME"]:
                    found.append(process)
        return found

    def memory(self) -> float:
        total = 0
        for process in self.processes():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / MEGABYTE

    @contextmanager
    def peak_memory(self) -> Iterator[list[float]]:
        """Samples the summed resident memory. That costs time, so do not time the same run."""
        samples, stop = [0.0], threading.Event()

        def watch() -> None:
            while not stop.wait(0.05):
                samples.append(self.memory())

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield samples
        finally:
            stop.set()
            watcher.join()


_STARTED = psutil.Process().create_time()


def clean_env(home: Path, **more: str) -> dict[str, str]:
    home.mkdir(parents=True, exist_ok=True)
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", **more}


def typical(measure: Callable[[str], float], inputs: Iterable[str], rounds: int = 1) -> float:
    return median(measure(each) for each in list(inputs) * rounds)


def folder_size(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / MEGABYTE
