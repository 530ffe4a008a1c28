"""Programs that read, write, copy and delete the files that they are given."""

import os
import re
from collections.abc import Sequence

from brain.policy.effects.actions import UNKNOWN
from brain.policy.programs.options import split
from brain.policy.shell.run import Output, Run, unknown
from brain.redaction.files import is_environment_template

REWRITING = "--write --fix --in-place --inplace"
OUTPUTS = "-o --output --out --outfile --out-file --output-file"
# A program that is handed these uses the secret and does not show it.
LOADING = "--env-file --envfile --env --dotenv --key --keyfile --cert --certfile --ssl-keyfile --ssl-certfile"


def any_program(run: Run) -> None:
    if run.args[:2] == ["-m", "pip"]:  # a Python under another name
        run.start(run.args[1:])
    options = split(run.args, f"{OUTPUTS} {LOADING}")
    run.reach(*(word for word in options.operands if word.startswith(("http://", "https://"))))
    named = [word for word in options.operands if run.exists(word)]
    for path in named:
        run.read(path)
    run.write(*(named if options.has(REWRITING) else ()), *(path for path in options.values(OUTPUTS) if "." in path))


def _cat(run: Run) -> Output:
    paths = split(run.args).operands or ["-"]
    outputs = [run.read(path) for path in paths]
    return str if paths == ["/dev/null"] else lambda: "".join(output() for output in outputs)


def _reader(run: Run) -> None:
    options = split(run.args, "-o --output" if run.name == "sort" else "")
    if run.name == "diff":
        run.read_all(options.operands)
    for path in options.operands:
        run.read(path)
    run.write(*filter(None, options.values("-o --output")))


def _editor(run: Run) -> None:
    for path in split(run.args, "-c --cmd -u").operands:
        run.read(path)
        run.write(path)


def _filter(run: Run) -> None:
    """sed, awk and jq: the first operand is a program, unless an option gives that."""
    valued = {"sed": "-e -f --expression --file", "awk": "-f -v -F", "jq": "-f --from-file", "yq": "--from-file"}
    args = [word for word in run.args if word]  # as in BSD's `sed -i ''`
    in_place = [word for word in args if re.match(r"-[nErsuz]*[iI]|--in-?p", word)]
    options = split([word for word in args if word not in in_place], valued[run.name.lstrip("gm")])
    has_program = options.has("-e -f --expression --file --from-file") and run.name != "jq"
    code = " ".join(options.values("-e --expression") if has_program else options.operands[:1])
    paths = options.operands[not has_program :]
    for path in paths:
        run.read(path)
    if in_place:
        paths = [path for path in paths if path != "inplace"]
        run.write(*paths)
        run.does("mask", *(paths if re.search(r"(?<!\bs.)\[REDACTED\\?\][\"']?[/|#]g?$", code) else ()))
    for command in re.findall(r'\bsystem\("([^"]*)"', code) if run.name.endswith("awk") else ():
        run.script(command)


def _tee(run: Run) -> Output:
    options = split(run.args)
    for path in options.operands:
        run.save(path, run.stdin, appends=options.has("-a --append"))
    return run.stdin


def _remove(run: Run) -> None:
    run.remove(split(run.args, "-n -s" if run.name == "shred" else "").operands)


def _truncate(run: Run) -> None:
    for path in split(run.args, "-s --size -r --reference").operands:
        run.save(path, str)


def _mkdir(run: Run) -> None:
    for path in split(run.args, "-m --mode").operands:
        run.shell.files[os.path.normpath(run.locate(path))] = unknown


def _touch(run: Run) -> None:
    run.write(*split(run.args, "-d -r -t --date --reference").operands)


def _change_mode(run: Run) -> None:
    options = split(run.args)
    paths = [path for place, path in enumerate(options.operands) if place or run.exists(path)]
    is_closing = run.name == "chmod" and options.operands[:1] in (["600"], ["400"], ["0600"], ["700"])
    paths = [path for path in paths if not (is_closing and run.disk.is_secret(run.disk.name(run.locate(path))))]
    run.write(*paths, below=options.has("-R --recursive"))


def transfer(run: Run) -> None:
    """cp, mv, ln and install."""
    valued = "-t --target-directory -S --suffix" + (" -m -o -g" if run.name == "install" else "")
    options = split(run.args, valued)
    target = options.value("-t --target-directory")
    sources = options.operands if target else options.operands[:-1] or options.operands
    target = target or (options.operands[-1] if len(options.operands) > 1 else ".")
    is_folder = target.endswith("/") or len(sources) > 1 or os.path.isdir(run.locate(target))
    for source in sources:
        is_into = is_folder and not options.has("-T --no-target-directory")
        copy(run, source, os.path.join(target, os.path.basename(source.rstrip("/"))) if is_into else target)


def copy(run: Run, source: str, target: str) -> None:
    origin, place = run.locate(source), run.locate(target)
    if source == "/dev/null":
        return run.save(target, str)
    if run.name == "mv":
        run.shell.effects += run.disk.moving(origin, place)
    else:
        run.read_all([source], copies=run.name != "ln")
    if is_environment_template(source) and not run.exists(target):  # it holds no secret yet
        run.shell.effects += (effect for effect in run.disk.writing(place) if effect.operation != "write-secret")
        return None
    run.write(target, *(os.path.join(target, path) for path in run.disk.guarded_copies(origin, place)))
    if run.name in ("mv", "ln") and not os.path.isdir(place):
        run.shell.effects += run.disk.losing([place])
    if content := run.written(source):
        run.shell.files[os.path.normpath(place)] = content
    return None


def _dd(run: Run) -> None:
    named = dict(word.split("=", 1) for word in run.args if "=" in word)
    content = run.read(named.get("if", "-"))
    if "of" in named:
        run.save(named["of"], str if named.get("if", "").startswith("/dev/") else content)


def _tar(run: Run) -> None:
    args = [f"-{word}" if not place and word.isalpha() else word for place, word in enumerate(run.args)]
    options = split(args, "-f --file -C --directory --exclude -T -X")
    inside = run.within(options.value("-C --directory"))
    if options.has("-c --create -r -u"):
        inside.read_all(options.operands, [f"!{glob}" for glob in options.values("--exclude")], copies=True)
        run.write(*(path for path in options.values("-f --file") if path != "-"))
        inside.remove(options.operands if options.has("--remove-files") else ())
    elif options.has("-x --extract"):
        inside.write(*(options.operands or ["."]))


def _zip(run: Run) -> None:
    archive, *paths = split(run.args[: [*run.args, "-x"].index("-x")]).operands or [""]
    run.read_all(paths, [f"!{glob}" for glob in run.args[[*run.args, "-x"].index("-x") + 1 :]], copies=True)
    run.write(archive)


def _compress(run: Run) -> None:
    options = split(run.args)
    for path in options.operands:
        run.read(path)
    run.write(*(() if options.has("-c --stdout -t -l") else options.operands))


def apply_patch(run: Run, patches: Sequence[str]) -> None:
    """A unified diff, or the format of Codex, which runs it through the shell."""
    text = "\n".join(patches)
    run.write(*re.findall(r"(?m)^(?:\+\+\+|---) (?:[ab]/)?([^\t\n]+)", text))
    run.write(*re.findall(r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+)", text))
    run.remove(re.findall(r"(?m)^\*\*\* Delete File: (.+)", text))


def _patch(run: Run) -> None:
    options = split(run.args, "-i --input -p -d --directory")
    if not options.has("--dry-run"):
        run.write(*options.operands[:1])
        patch = options.value("-i --input") or [*options.operands[1:], "-"][0]
        apply_patch(run.within(options.value("-d --directory")), [run.read(patch)()])


def _list(run: Run) -> Output:
    options = split(run.args)
    is_plain = options.operands and (options.has("-d") or not any(os.path.isdir(run.locate(p)) for p in run.args))
    return lambda: "\n".join(options.operands) if is_plain else UNKNOWN


PROGRAMS = {
    "cat": _cat,
    "head tail less more bat batcat nl tac rev od xxd hexdump strings base64 base32 cut paste sort uniq wc diff cmp "
    "comm column fold fmt pr expand iconv zcat view": _reader,
    "vi vim nvim nano emacs ed ex code sponge dos2unix unix2dos": _editor,
    "sed gsed awk gawk mawk jq yq": _filter,
    "tee": _tee,
    "rm unlink shred rimraf del-cli trash trash-put": _remove,
    "truncate": _truncate,
    "mkdir": _mkdir,
    "touch": _touch,
    "chmod chown chgrp chattr": _change_mode,
    "cp mv ln install": transfer,
    "dd": _dd,
    "tar": _tar,
    "zip": _zip,
    "unzip": lambda run: run.write(*split(run.args, "-d").values("-d")),
    "gzip bzip2 xz zstd": _compress,
    "patch": _patch,
    "apply_patch": lambda run: apply_patch(run, run.args or [run.stdin()]),
    "ls": _list,
}
