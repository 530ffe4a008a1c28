"""The hook before a tool, as a whole process in a clean environment, against an empty run of Node.

python -m benchmarks.hooks [REPOSITORY]    # by default this one; a clone of it is used
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.timing import clean_env

ROUNDS = 30
TARGETS = {"warm": 0.8, "server off": 5}  # times `node -e 0`
# The tool, its arguments, and whether the guard objects.
CALLS = {
    "read": ("Read", {"file_path": "README.md"}, False),
    "edit": ("Edit", {"file_path": "README.md", "old_string": "a", "new_string": "b"}, False),
    "command": ("Bash", {"command": "git status --short && python -m pytest -q 2>&1 | tail -20"}, False),
    "refused push": ("Bash", {"command": "git push origin main"}, True),
}


def timed(command: list[str], folder: Path, env: dict[str, str], stdin: str = "", prints: bool = False) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=env, input=stdin, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode or done.stderr or bool(done.stdout) != prints or "[guard]" in done.stdout:
        raise SystemExit(f"{command} gave {done.returncode}: {done.stdout}{done.stderr}")
    return seconds


def measure(brain: str, node: str, folder: Path, env: dict[str, str]) -> None:
    print(f"{'mode':<12}{'call':<14}{'hook ms':>8}{'node ms':>9}{'ratio':>7}  target")
    for mode, target in TARGETS.items():
        own = env | {"BRAIN_SERVER": "required" if mode == "warm" else "off"}
        for name, (tool, arguments, prints) in CALLS.items():
            given = json.dumps({"session_id": "s", "cwd": str(folder), "tool_name": tool, "tool_input": arguments})
            # In turns, so that both meet the same load. The first turn warms up.
            turns = [
                (
                    timed([brain, "hook", "claude", "pre-tool"], folder, own, given, prints),
                    timed([node, "-e", "0"], folder, env),
                )
                for _ in range(ROUNDS + 1)
            ]
            hook, empty = map(median, zip(*turns[1:], strict=True))
            verdict = "met" if hook <= target * empty else "MISSED"
            print(
                f"{mode:<12}{name:<14}{hook * 1000:8.1f}{empty * 1000:9.1f}{hook / empty:7.2f}  <= {target} {verdict}"
            )


def main() -> None:
    brain, node = str(Path(sys.executable).with_name("brain")), shutil.which("node")
    if not node:
        raise SystemExit("the targets are stated in runs of node; put it on PATH")
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        folder, source = Path(scratch, "project"), sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1]
        env = clean_env(Path(scratch, "home"), XDG_RUNTIME_DIR=scratch)
        subprocess.run(["git", "clone", "--quiet", source, folder], check=True)
        timed([brain, "connect", "claude"], folder, env, prints=True)
        print(f"node {subprocess.check_output([node, '--version'], text=True).strip()}, medians of {ROUNDS}")
        try:
            measure(brain, node, folder, env)
        finally:
            timed([brain, "server", "stop"], folder, env, prints=True)


if __name__ == "__main__":
    main()
