"""The status of a spec's file, which is that of the whole spec, and so may be told by another file or by a task."""

from brain.store.query import Query, Source
from vault.specs.layouts import folder_of
from vault.specs.lifecycle import TO_DO, phase_named_by, primary_beside, status_by_tasks


def status_of(query: Query, note: Source) -> str | None:
    """From the index alone, which holds the tasks too."""
    if note.kind != "spec":
        return note.status
    from brain.specs.work import indexed_states  # it parses notes, which most answers have no need of

    return status_by_tasks(stated_status(query, note), indexed_states(query, _head_of(query, note)))


def stated_status(query: Query, note: Source) -> str | None:
    """As the files say."""
    folder = folder_of(note.path)
    if folder is None or folder.status or folder.tool == "spec-kit":
        return _head_of(query, note).status
    checklist = query.source_in_any_case(folder.checklist)
    return checklist.status if checklist and checklist.status != TO_DO else "proposed"


def _head_of(query: Query, note: Source) -> Source:
    if folder := folder_of(note.path):
        return query.source_in_any_case(folder.head) or note
    return (query.source_in_any_case(primary_beside(note.path)) if phase_named_by(note.path) else None) or note
