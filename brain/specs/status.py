"""The status of a spec's file, which is that of the whole spec, and so may be told by another file or by a task."""

from brain.sheets import LANGUAGE
from brain.store.query import Query, Source
from vault.links import file_stem, link_key
from vault.specs.layouts import folder_of
from vault.specs.lifecycle import PHASES, TO_DO, phase_stem, primary_beside, status_by_tasks


def status_of(query: Query, note: Source) -> str | None:
    """From the index alone, which knows the tasks that link to the spec."""
    if note.kind != "spec":
        return note.status
    head = _head_of(query, note).path
    linking = {path for path, link in query.links_with_key(link_key(head)) if link.target == head}
    sources = filter(None, map(query.source, linking))
    states = {each.status for each in sources if (each.kind, each.language) == ("task", LANGUAGE)}
    return status_by_tasks(stated_status(query, note), states)


def stated_status(query: Query, note: Source) -> str | None:
    folder = folder_of(note.path)
    if folder is None or folder.status or folder.tool == "spec-kit":
        return _head_of(query, note).status
    checklist = query.source(folder.checklist)
    return checklist.status if checklist and checklist.status != TO_DO else "proposed"


def _head_of(query: Query, note: Source) -> Source:
    if folder := folder_of(note.path):
        return query.source(folder.head) or note
    is_phase = file_stem(note.path) in map(phase_stem, PHASES["full"])
    return (query.source(primary_beside(note.path)) if is_phase else None) or note
