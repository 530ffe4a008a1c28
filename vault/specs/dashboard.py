"""An Obsidian base that lists the specs and decisions of a vault."""

import json
from collections.abc import Iterable
from typing import Any

import yaml

from vault.specs.lifecycle import CLOSED, RETIRED

NAME = "Dashboard.base"


def dashboard(vault: str, decision_folders: Iterable[str]) -> str:
    """Obsidian sees only the folders that are in the vault, by their paths from its root."""
    top = "" if vault == "." else f"{vault}/"
    inside = [folder.removeprefix(top) for folder in decision_folders if folder.startswith(top)]
    in_folder = [f"file.inFolder({json.dumps(folder, ensure_ascii=False)})" for folder in inside]
    is_spec = ['note.type == "spec"', '!file.hasProperty("spec")']  # a phase names its spec
    is_open = [f'note.status != "{status}"' for status in (CLOSED, *sorted(RETIRED))]
    columns = ["file.name", "note.title", "note.level", "note.phase", "note.status", "note.created"]
    views = [
        _table("Open specs", {"and": [*is_spec, *is_open]}, columns) | _grouped("note.phase"),
        _table("All specs", {"and": is_spec}, [*columns]) | _grouped("note.status"),
        _table("Decisions", {"or": ['note.type == "decision"', *in_folder]}, ["file.name", "note.status", "note.date"]),
    ]
    base = {"filters": {"and": ['file.ext == "md"']}, "views": views}
    return yaml.safe_dump(base, sort_keys=False, allow_unicode=True, width=1000)


def _table(name: str, filters: dict[str, list[str]], columns: list[str]) -> dict[str, Any]:
    return {"type": "table", "name": name, "filters": filters, "order": columns}


def _grouped(name: str) -> dict[str, Any]:
    return {"groupBy": {"property": name, "direction": "ASC"}}
