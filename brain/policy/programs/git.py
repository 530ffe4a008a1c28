"""git. What throws work away is gated whatever the worktree holds now, since the same line may first change that."""

import os
import re
import shlex
from collections.abc import Callable

from brain.policy.effects.actions import UNKNOWN
from brain.policy.programs import files, git_patches, git_remotes, searching
from brain.policy.programs.git_remotes import ask, current_branch, setting
from brain.policy.programs.options import Options, after, split
from brain.policy.shell.run import Output, Run

GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --attr-source"
QUIET = frozenset(
    "status commit init tag describe shortlog ls-files ls-tree rev-list merge-base cherry-pick revert notes version "
    "help check-ignore show-ref for-each-ref count-objects fsck format-patch range-diff name-rev".split()
)
LISTING = (
    "-l --list -a --all -r --remotes -v --verbose --show-current --contains --no-contains --merged --no-merged "
    "--points-at -u --set-upstream-to --unset-upstream --edit-description -m --move -M -d --delete --format --sort"
)
CREATING = "-b -B -c -C --create --force-create --orphan"
HISTORY = "history"


def _git(run: Run) -> Output | None:
    options = split(run.args, GLOBAL_VALUED, stops=True)
    for folder in options.values("-C --work-tree"):
        run = run.within(folder)
    for given in options.values("-c"):
        name, _, value = given.partition("=")
        run.shell.variables[f"git {name.lower()}"] = value
        if name.lower() in ("core.pager", "core.editor", "core.sshcommand", "core.fsmonitor", "sequence.editor"):
            run.script(value)
    command, *run.args = [run.name[4:], *run.args] if run.name != "git" else options.operands or ["help"]
    if options.has("--help --version") or run.args[:1] in (["--help"], ["-h"]) or command in QUIET:
        return None
    if UNKNOWN in command:
        run.does("unreadable", "a computed command")
    elif command in COMMANDS:
        run.name = command
        return COMMANDS[command](run)
    elif alias := setting(run, f"alias.{command}"):
        return run.script(f"{alias[1:] if alias.startswith('!') else f'git {alias}'} {shlex.join(run.args)}")
    return None


def _discard(run: Run, paths: list[str]) -> None:
    places = [run.locate(path) for path in paths or ["."]]
    run.does("discard", *(run.disk.name(os.path.normpath(place)) for place in places))
    run.write(*paths)


def _creates_branch(run: Run, options: Options) -> bool:
    names = options.values(CREATING)
    run.does("branch", *(names or (options.operands[:1] if options.has("-t --track") else ())))
    return bool(names)


def _checkout(run: Run) -> None:
    options = split(run.args, CREATING)
    is_new = _creates_branch(run, options)
    if not options.after_dashes and (branches := [*options.values(CREATING), *options.operands]):
        run.shell.variables["git HEAD"] = branches[0]  # for a push later in the command
    if options.abbreviates("-f --force --discard-changes -p --patch --pathspec-from-file"):
        _discard(run, [])
    elif run.name == "checkout" and not is_new:
        first = options.operands[:1]
        may_be_path = first and (run.exists(first[0]) or re.search(r"[*?]|^:", first[0]))
        is_path = may_be_path and not ask(run, "rev-parse", "--verify", "--quiet", "--end-of-options", first[0])
        if paths := options.after_dashes or options.operands[not is_path :]:
            _discard(run, paths)


def _restore(run: Run) -> None:
    options = split(run.args, "-s --source")
    if options.abbreviates("-W --worktree") or not options.has("-S --staged"):
        _discard(run, options.operands)


def _branch(run: Run) -> None:
    options = split(run.args, "-u --set-upstream-to --sort --format")
    is_forced = options.abbreviates("-f --force")
    if options.has("-D") or (is_forced and options.abbreviates("-d --delete")):
        run.does("discard", *(f"branch {name}" for name in options.operands or [UNKNOWN]))
    elif options.operands and not options.has(LISTING):
        run.does("branch", options.operands[-1 if options.has("-c -C --copy") else 0])


def _worktree(run: Run) -> None:
    if (rest := after(run.args, "add")) is not None:
        options = split(rest, "-b -B --reason")
        run.does("branch", options.value("-b -B") or os.path.basename([*options.operands, UNKNOWN][0].rstrip("/")))
    elif (rest := after(run.args, "remove")) is not None and split(rest).abbreviates("-f --force"):
        _discard(run, split(rest).operands)


def _stash(run: Run) -> None:
    if after(run.args, "drop, clear") is not None:
        run.does("discard", "stash")
    elif (rest := after(run.args, "show")) is not None and (options := split(rest)).has("-p -u --patch"):
        name = next(iter(options.operands), "0")
        stash = f"stash@{{{name}}}" if name.isdigit() else name
        run.start(["git", "diff", f"{stash}^", stash])
    run.does("branch", *(after(run.args, "branch") or ())[:1])


def _merge(run: Run) -> None:
    options = split(run.args, "-m -F -s -X --message --strategy --strategy-option")
    if not options.has("--abort --continue --quit"):
        run.does("merge", *(options.operands or ["upstream"]))


def _clean(run: Run) -> None:
    options = split(run.args, "-e --exclude")
    if not options.has("-n --dry-run"):
        _discard(run, options.operands)
    if not options.has("-n --dry-run") and len(options.values("-f --force")) > 1 and options.has("-x -X"):
        run.write(*(options.operands or ["."]), below=True)  # forced twice, it takes the ledger too


def _rm(run: Run) -> None:
    options = split(run.args)
    if options.has("--cached -n --dry-run"):
        return
    run.write(*options.operands, below=True)
    run.remove(options.operands if options.abbreviates("-f --force") else ())


def _update_ref(run: Run) -> None:
    options = split(run.args, "-m")
    for name in options.operands[:1]:
        if options.has("-d"):
            run.does("discard", name)
        elif name.startswith("refs/heads/"):
            run.does("branch", name.removeprefix("refs/heads/"))


def _discards_if(condition: Callable[[Options], object], resource: str = ".") -> Callable[[Run], None]:
    return lambda run: run.does("discard", resource) if condition(split(run.args)) else None


def _grep(run: Run) -> None:
    excluded = [f"--exclude={word[2:]}" for word in run.args if word.startswith((":!", ":^"))]
    run.name, run.args = "git grep", ["-r", *excluded, *(word for word in run.args if not word.startswith(":"))]
    searching.grep(run)


def _config(run: Run) -> None:
    match [word for word in split(run.args, "-f --file").operands if word != "set"]:
        case [name, value]:
            run.shell.variables[f"git {name.lower()}"] = value


def _rebase(run: Run) -> None:
    for code in split(run.args, "-x --exec").values("-x --exec"):
        run.script(code)


def _apply(run: Run) -> None:
    options = split(run.args, "-p --directory")
    if not options.has("--check --stat --abort --continue"):
        files.apply_patch(run, [run.read(path)() for path in options.operands or ["-"]])


def _rev_parse(run: Run) -> Output | None:
    if "--show-toplevel" in run.args:
        return lambda: run.disk.worktree_of(run.folder) or UNKNOWN
    return (lambda: current_branch(run)) if run.args == ["--abbrev-ref", "HEAD"] else None


COMMANDS: dict[str, Callable[[Run], Output | None]] = {
    **git_remotes.COMMANDS,
    **dict.fromkeys(("checkout", "switch"), _checkout),
    **dict.fromkeys(("show", "log", "whatchanged", "diff", "diff-tree", "diff-index", "diff-files"), git_patches.shows),
    **dict.fromkeys(("blame", "annotate", "cat-file", "add", "stage", "hash-object"), git_patches.reads),
    **dict.fromkeys(("filter-branch", "filter-repo", "prune"), _discards_if(lambda o: not o.has("-n"), HISTORY)),
    **dict.fromkeys(("apply", "am"), _apply),
    "restore": _restore,
    "branch": _branch,
    "worktree": _worktree,
    "stash": _stash,
    "merge": _merge,
    "clean": _clean,
    "rm": _rm,
    "mv": files.transfer,
    "update-ref": _update_ref,
    "reset": _discards_if(lambda options: options.abbreviates("--hard --merge")),
    "read-tree": _discards_if(lambda options: options.has("--reset") and options.has("-u")),
    "checkout-index": _discards_if(lambda options: options.has("-f --force")),
    "reflog": _discards_if(lambda options: options.operands[:1] in (["expire"], ["delete"], ["drop"]), HISTORY),
    "gc": _discards_if(lambda options: options.value("--prune") in ("now", "all"), HISTORY),
    "grep": _grep,
    "config": _config,
    "rebase": _rebase,
    "bisect": lambda run: run.start(after(run.args, "run") or []),
    "credential": lambda run: run.does("read-secret" if "fill" in run.args else "write-secret", "git credential"),
    "rev-parse": _rev_parse,
}

PROGRAMS = {" ".join(["git", *(f"git-{command}" for command in COMMANDS)]): _git}
