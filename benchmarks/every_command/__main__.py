"""Times every command, with the server and without, and the other interfaces, in scratch clones of repositories."""

import argparse
import re
from collections import Counter
from pathlib import Path

from benchmarks.corpora import checkout, git
from benchmarks.every_command.command_line import time_rounds, untimed_commands
from benchmarks.every_command.interfaces import INTERFACES, Times
from benchmarks.speed import brain_in, settle
from benchmarks.timing import Tool
from brain.api import Project

NOTE = "docs/Benchmark.md"


def subjects_in(brain: Tool) -> dict[str, str]:
    """The most called symbol, which is the hardest for the graph, and a question made of its words."""
    with Project(brain.folder, env=brain.env) as project:
        calls = [edge for edge in project.graph.edges(kinds=["calls"]).rows if edge.source.symbol]
    unique = Counter((edge.target.path, edge.target.symbol) for edge in calls if edge.target.symbol)
    (path, name), _ = unique.most_common(1)[0]
    caller = next(edge.source for edge in calls if (edge.target.path, edge.target.symbol) == (path, name))
    words = " ".join(re.findall("[A-Z]?[a-z]+", f"{Path(path).stem} {name}")).lower()
    return {
        "file": path,
        "symbol": f"{path}::{name}",
        "caller": f"{caller.path}::{caller.symbol}",
        "question": f"how does {words} handle errors",
        "note": NOTE,
    }


def measure(repository: Path, rounds: int) -> tuple[Times, Times, Times]:
    with checkout(repository.parent, repository.name) as folder, brain_in(folder) as brain:
        git(folder.parent, "init", "--quiet", "--bare", "remote.git")
        git(folder, "remote", "set-url", "origin", "../remote.git")
        (folder / NOTE).parent.mkdir(exist_ok=True)
        (folder / NOTE).write_text("# Benchmark\n\nSee [[README]].\n")
        brain.run("index")
        settle(brain)
        subjects = subjects_in(brain)
        served = time_rounds(brain, subjects, range(rounds))
        others = {name: seconds for way in INTERFACES for name, seconds in way(brain, subjects).items()}
        brain.run("server", "stop")
        off = time_rounds(brain._replace(env=brain.env | {"BRAIN_SERVER": "off"}), subjects, range(rounds, 2 * rounds))
    return served, off, others


def print_table(columns: dict[str, Times]) -> None:
    print(f"| Milliseconds | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(f'{times[name] * 1000:,.0f}' for times in columns.values())} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=3, help="the median counts")
    options = parser.parse_args()
    if missing := untimed_commands():
        raise SystemExit(f"add to script.py: {', '.join(sorted(missing))}")
    commands, interfaces = {}, {}
    for repository in options.repositories:
        name = repository.name
        commands[name], commands[f"{name}, server off"], interfaces[name] = measure(repository, options.rounds)
    print_table(commands)
    print_table(interfaces)


if __name__ == "__main__":
    main()
