"""Reads the two policy files, and joins them to the defaults."""

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from brain.policy.rules.defaults import DEFAULT_RULES
from brain.policy.rules.model import LOCAL_FILE, LOCAL_NAME, SHARED_FILE, AfterEdit, Judge, Policy, PolicyError
from brain.settings.files import SettingsError, read_settings_file

Approvable = tuple[str, str, str]  # as `brain trust` shows it: key, value, effect


def load_policy(root: Path, env: Mapping[str, str]) -> Policy:
    """The policy in force. With no policy files it costs three looks at the disk."""
    written = _written(root)
    if not (written.allowed or written.judges):
        return written
    from brain.settings.trust import approvals_of

    approved = approvals_of(root, env)
    waiting = tuple(entry for entry in written.allowed if _allowance(entry)[:2] not in approved)
    return written._replace(
        allowed=tuple(entry for entry in written.allowed if entry not in waiting),
        unapproved=waiting,
        judges=tuple(judge._replace(is_approved=_judging(judge)[:2] in approved) for judge in written.judges),
    )


def needing_approval(root: Path) -> list[Approvable]:
    written = _written(root)
    return [*map(_allowance, written.allowed), *map(_judging, written.judges)]


def state_folder(root: Path) -> str:
    """The ledger's own answer costs more to import than the whole guard, so a plain clone does without it."""
    if os.path.isdir(f"{root}/.git") and not os.path.islink(f"{root}/.git"):
        return f"{root}/.brain/state"
    from brain.ledger.home import find_home

    return find_home(root).state


def _allowance(entry: tuple[str, tuple[str, ...]]) -> Approvable:
    return f"policy.allow.{entry[0]}", repr(list(entry[1])), "let agents do this without a grant"


def _judging(judge: Judge) -> Approvable:
    return "policy.judge", judge.command, "run this command"


def _written(root: Path) -> Policy:
    shared, local = f"{root}/{SHARED_FILE}", f"{state_folder(root)}/{LOCAL_NAME}"
    return _joined(_text(shared, SHARED_FILE, root), _text(local, LOCAL_FILE, Path(local).parent))


def _text(path: str, source: str, within: Path) -> str | None:
    if not os.path.lexists(path):
        return None
    if not os.path.realpath(path).startswith(f"{os.path.realpath(within)}/") or not os.path.exists(path):
        raise PolicyError(source, "it is a link that leads out of the project, or nowhere; put the file itself there")
    try:
        return read_settings_file(Path(path).parent, Path(path).name)
    except SettingsError as error:
        raise PolicyError(source, error.message.partition(": ")[2]) from error


@lru_cache(maxsize=32)
def _joined(shared: str | None, local: str | None) -> Policy:
    policy = Policy(DEFAULT_RULES)
    for text, source in ((shared, SHARED_FILE), (local, LOCAL_FILE)):
        if text is not None:
            from brain.policy.rules.schema import parse_policy

            policy = _tightened(policy, parse_policy(text, source))
    return policy


def _tightened(policy: Policy, more: Policy) -> Policy:
    """Lists are joined and nothing is replaced, so a later file cannot take anything back."""
    first, second = policy.after_edit, more.after_edit
    checks = AfterEdit(
        first.typecheck or second.typecheck,
        min(filter(None, (first.complexity, second.complexity)), default=None),
        first.placement + second.placement,
        first.quality + second.quality,
    )
    lists = {name: getattr(policy, name) + getattr(more, name) for name in Policy._fields if name != "after_edit"}
    return Policy(**lists, after_edit=checks)
