"""The status of a spec's file, which is that of the whole spec and so may be told by another file."""

from brain.store.query import Query, Source
from vault.links import file_stem
from vault.specs.layouts import folder_of
from vault.specs.lifecycle import PHASES, TO_DO, phase_stem, primary_beside


def status_of(query: Query, note: Source) -> str | None:
    if note.kind != "spec":
        return note.status
    folder = folder_of(note.path)
    if folder is None:
        is_phase = file_stem(note.path) in map(phase_stem, PHASES["full"])
        return ((query.source(primary_beside(note.path)) if is_phase else None) or note).status
    if folder.status or folder.tool == "spec-kit":
        return (query.source(folder.head) or note).status
    checklist = query.source(folder.checklist)
    return checklist.status if checklist and checklist.status != TO_DO else "proposed"
