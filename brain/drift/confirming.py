"""Confirms that notes are still true of the code."""

from collections.abc import Sequence

from brain.authoring.desk import Change, Desk, Readable
from brain.drift.confirmation import PROPERTY, write_confirmation
from brain.drift.present import Present
from brain.drift.prints import CodeReader
from brain.drift.watching import citations_of
from brain.errors import BrainError
from brain.moments import day_of, now
from brain.show import find_note
from brain.store.query import Query


def confirm_notes(project: Readable, names: Sequence[str], reader: CodeReader) -> list[str]:
    """Edit each note's front matter and leave one receipt, or change nothing. Gives the notes' paths."""
    desk = Desk(project)

    def plan(query: Query) -> Change:
        present, drafts, confirmed = Present(query, reader), [], {}
        for note in dict.fromkeys(find_note(query, project.place, project.settings.vault, name) for name in names):
            if note.kind == "code" or note.path.endswith(".rst"):
                raise BrainError(
                    "not-a-note", f"{note.path} is no Markdown note; give the note that `brain drift` names"
                )
            value = write_confirmation(day_of(now()), query.lines(note.id), present, citations_of(query, note))
            drafts.append(desk.files.open(note.path).with_property(PROPERTY, value))
            confirmed[note.path] = value
        return Change("drift.confirmed", {"notes": confirmed}, drafts)

    return [draft.path for draft in desk.carry_out(plan)[0].drafts]
