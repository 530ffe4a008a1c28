"""The text that a hook gives an agent from the index: the briefing, and the decisions over a file."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from brain.errors import BrainError
from brain.harnesses.events import joined
from cli.hooks.occasion import Occasion, within

if TYPE_CHECKING:
    from brain.api import Project
    from brain.store.query import Query

INDEX_SECONDS = 15  # that an agent waits for a first index
MOST_FILES_NAMED = 20
MOST_DECISIONS = 5
MOST_CHARACTERS = 600  # of one decision


def briefing(occasion: Occasion, edited: Sequence[str]) -> str:
    from brain.connections.instructions import INSTRUCTIONS, has_instructions

    lines = "" if has_instructions(occasion.adapter, occasion.root) else INSTRUCTIONS
    so_far = f"You have edited: {', '.join(edited[-MOST_FILES_NAMED:])}" if edited else ""
    primed = _from_index(occasion, lambda project: project.prime().text, "Run `brain prime` for the project's briefing")
    return joined(lines.strip(), primed.strip(), so_far)


def decisions(occasion: Occasion, paths: Sequence[str]) -> str:
    def read(project: "Project") -> str:
        return project.read(partial(_governing, occasion, paths), links=True, history=True)

    return _from_index(occasion, read, f"Run `brain why {paths[0]}` for the decisions that govern it")


def _governing(occasion: Occasion, paths: Sequence[str], query: "Query") -> str:
    from brain.context.formats import harmless
    from brain.governance.links import governing
    from brain.governance.standing import standing_at
    from brain.governance.telling import telling_span
    from brain.passages import cut_passage

    lapsed = standing_at(query, occasion.root, occasion.env).lapsed
    found = [
        (source.path, link)
        for source in filter(None, map(query.source, paths))
        for link in governing(query, source, (1, source.lines), lapsed)
        if link.note.kind == "decision"
    ]
    if not found:
        return ""
    links = list({link.note.path: link for _, link in found}.values())
    lines = [f"Decisions in force over {', '.join(dict.fromkeys(path for path, _ in found))}:"]
    for link in links[:MOST_DECISIONS]:
        passage = cut_passage(query, link.note, *telling_span(query, link))
        text = " ".join(passage.text.split())
        title = query.decisions()[link.note.path].title
        lines.append(f"- {title} ({link.note.path}): {text[:MOST_CHARACTERS]}{'…' * (len(text) > MOST_CHARACTERS)}")
    more = [f"{rest} more; `brain why PATH` lists them."] if (rest := len(links[MOST_DECISIONS:])) else []
    return harmless("\n".join([*lines, *more]))


def _from_index(occasion: Occasion, read: Callable[["Project"], str], instead: str) -> str:
    def work() -> str:
        from brain.api import Project

        with ExitStack() as afterwards:
            keeper = partial(occasion.lender, afterwards) if occasion.lender else None
            return read(afterwards.enter_context(Project(occasion.root, env=occasion.env, keeper=keeper)))

    try:
        return within(INDEX_SECONDS, work)
    except BrainError as error:
        return f"{instead} (the hook could not: {error})."
