"""Fits an explanation into a budget: each note by the part that decides, each commit by the start of its message."""

import re
import shlex
from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate
from typing import Protocol

from brain.budget import bytes_for, size_of
from brain.context.excerpts import trimmed
from brain.context.formats import FORMATS, JsonFormat, Pack, Remainder, TextFormat, compact_json, harmless
from brain.context.page import Page
from brain.git import open_git
from brain.governance.reasons import CodeLink, Span
from brain.governance.standing import standing_at
from brain.governance.tasks import task_links
from brain.governance.why import Explanation, explain, find_subject
from brain.history.commits import commit_passage
from brain.listener import Listener
from brain.lookup import Place
from brain.moments import day_of
from brain.passages import Passage, cut_passage
from brain.store.mentions import MentionReader
from brain.store.query import Query, Source
from brain.tasks.reading import TaskReader

DEFAULT_TOKENS = 1000
MAX_NOTE_BYTES = 1200
MAX_COMMIT_BYTES = 500
TOKENS_PER_NOTE = 25  # at least, so no more than the budget can hold are checked for drift
TOKENS_PER_COMMIT = 200  # a long tail of commits says little, so only a larger budget brings more

_DECIDING = re.compile(r"(?:the )?decisions?(?: outcome)?\W*|outcome|resolution|proposal|(?:proposed )?solution", re.I)
_METADATA = re.compile(r"\s*(?:#|!\[.*\)$|=+$|-+$|(?:[-*] )?\W*(?:status|date|deciders|tags)\W*:)", re.I)


class _Told(TextFormat):
    """A format with what `why` adds: the decisions that are linked but not in force."""

    def __init__(self, form: TextFormat, others: Sequence[str]) -> None:
        self._form, self._is_json, self._others = form, isinstance(form, JsonFormat), others

    def item(self, passage: Passage) -> str:
        is_repeated = passage.kind == "commit" and not self._is_json  # the subject is the text's first line
        return self._form.item(passage._replace(title="") if is_repeated else passage)

    def whole(self, items: Sequence[str], rest: Remainder) -> str:
        if self._is_json:
            others = f',"not_in_force":{compact_json(self._others)}' if self._others else ""
            return self._form.whole(items, rest).removesuffix("}\n") + others + "}\n"
        told = (
            self._form.whole(items, rest)
            if items or rest.omitted
            else "No decision, spec, fact or commit explains it.\n"
        )
        return told + (harmless(f"Not in force: {', '.join(self._others)}\n") if self._others else "")


class Asked(Protocol):
    """What `why` needs of `brain.api.Project`."""

    place: Place
    env: dict[str, str]
    listener: Listener

    def drift_mark(self, query: Query, note: Source) -> str | None: ...


def answer_why(
    query: Query, project: Asked, target: str, budget: int | None, as_of: datetime | None, form: str
) -> Pack:
    tokens = DEFAULT_TOKENS if budget is None else budget
    bytes_for(tokens)
    subject, root, env = find_subject(query, project.place, target), project.place.root, project.env
    git = open_git(root, env)
    if not git and (root / ".git").exists():
        project.listener.notice("git is not on PATH, so commits may be missing")
    found = explain(query, git, subject, standing_at(query, root, env, as_of), day_of(as_of) if as_of else None)
    marks = {
        link: project.drift_mark(query, link.note) for link in found.notes[: tokens // TOKENS_PER_NOTE] if not as_of
    }
    marked = [
        link._replace(reason=f"{link.reason}, {mark}") if (mark := marks.get(link)) else link for link in found.notes
    ]
    if not as_of:  # a task's text is that of today
        marked += task_links(query, TaskReader(root, env), subject.source, subject.span)
    words = [target, *([f"--as-of={as_of:%Y-%m-%dT%H:%M:%SZ}"] if as_of else []), *["--json"] * (form == "json")]
    return _fit(query, found._replace(notes=marked), tokens, FORMATS[form], words)


def _fit(query: Query, found: Explanation, tokens: int, form: TextFormat, words: Sequence[str]) -> Pack:
    """`words` are the command's own, to say how to get more."""
    size = bytes_for(tokens)
    others = [f"{each.path} ({each.status})" for each in found.not_in_force]
    told = _Told(form, others[: _count_within(others, size // 8)])
    passages = [_note_passage(query, link) for link in found.notes]
    passages += [
        (passage := commit_passage(commit))._replace(remark=f"{passage.remark}, {reason}")
        for commit, reason in found.commits[: max(tokens // TOKENS_PER_COMMIT, 3)]
    ]
    total = len(found.notes) + len(found.commits)
    again = shlex.join(["brain", "why", *words])
    command = f"{again if size_of(again) < size // 4 else 'brain why ...'} --budget {tokens * 4}"
    page = Page(told, size - size_of(told.whole([], Remainder(total, command))) - 8, None)
    for position, passage in enumerate(passages):
        is_note = passage.kind != "commit"
        fair = page.room * (2 if is_note else 1) // (len(passages) - position + is_note)
        most = (MAX_NOTE_BYTES if is_note else MAX_COMMIT_BYTES) * max(tokens // DEFAULT_TOKENS, 1)
        if not _add_start(page, passage, max(min(fair, most), told.cost(passage._replace(text="")) + 80)):
            break
    omitted = total - len(page.items)
    return told.pack(page.items, Remainder(omitted, command if omitted else None))


def _count_within(texts: Sequence[str], size: int) -> int:
    return sum(total <= size for total in accumulate(size_of(text) + 3 for text in texts))


def _add_start(page: Page, passage: Passage, allowance: int) -> bool:
    """Add as many of its first lines as the allowance holds, ending with a paragraph where one ends."""
    lines = passage.text.split("\n")
    fitting = _count_within(lines, allowance)
    counts = [count for count in range(min(fitting + 1, len(lines)), 0, -1) if lines[count - 1].strip()]
    whole_paragraphs = [count for count in counts if count == len(lines) or not lines[count].strip()]
    for count in [*(count for count in whole_paragraphs if count * 2 >= fitting), *counts]:
        start = passage._replace(end_line=passage.start_line + count - 1, text="\n".join(lines[:count]))
        if page.add([start], allowance):
            return True
    size = min(allowance, page.room) - page.form.cost(passage._replace(text=""))
    for clip in (size, size // 2, 0):
        text = lines[0].encode()[: max(clip - 3, 0)].decode(errors="ignore") + "…"
        if page.add([passage._replace(end_line=passage.start_line, text=text)], allowance):
            return True
    return False


def _note_passage(query: Query, link: CodeLink) -> Passage:
    decision = query.decisions().get(link.note.path)
    passage = cut_passage(query, link.note, *telling_span(query, link))
    # It is in force at the time that was asked about, whatever has become of it since.
    status = "accepted" if decision and decision.status else passage.status
    return passage._replace(remark=link.reason, status=status, superseded_by=())


def telling_span(query: Query, link: CodeLink) -> Span:
    """A decision's own section, else the paragraph that names the code and what follows, else the opening."""
    note, lines = link.note, query.lines(link.note.id)
    sections = MentionReader(query.db).sections(note.id)
    body = next((n for n in range(2, len(lines)) if lines[n - 1].strip() == "---"), 0) if lines[0] == "---" else 0
    deciding = [(start, end) for start, end, title in sections if _DECIDING.fullmatch(title.rpartition(" > ")[2])]
    first, last = body + 1, note.lines
    if note.kind == "decision" and deciding:
        first, last = max(deciding[0][0], first), deciding[0][1]
        if all(not line.strip() or _METADATA.match(line) for line in lines[first - 1 : last]):  # as a lone picture
            last = next((end for start, end, _ in sections if start > last), last)
    elif link.line and link.line > body:
        first = next((n + 1 for n in range(link.line - 1, body, -1) if not lines[n - 1].strip()), first)
        last = next((end for start, end, _ in sections if start <= link.line <= end), last)
        last = next((n for n in range(link.line, last) if lines[n].startswith("%%")), last)  # a template's advice
    elif note.kind == "decision":
        statuses = [end for _, end, title in sections if title.casefold().endswith("status")]
        first = next((end + 1 for end in statuses if end < last), first)
    prose = (n for n in range(first, last + 1) if lines[n - 1].strip() and not _METADATA.match(lines[n - 1]))
    return trimmed(lines, (next(prose, first), last)) or (1, note.lines)
