"""Brings the decisions, specs and facts that govern the top hits, whether or not they share a word with the query."""

from collections.abc import Sequence

from brain.governance.links import governing
from brain.governance.standing import Standing
from brain.governance.telling import telling_span
from brain.search.ranking import Ranked
from brain.store.candidates import ChunkRow, Scope
from brain.store.ids import first_id
from brain.store.query import Query

TOP_HITS = 4
MAX_NOTES = 3
JUST_BELOW = 1.0  # the score of the code that it governs


def governing_hits(query: Query, hits: Sequence[Ranked], standing: Standing, scope: Scope) -> list[Ranked]:
    found: dict[str, Ranked] = {}
    for hit in [hit for hit in hits if hit.source.kind == "code"][:TOP_HITS]:
        span = hit.chunk.start_line, hit.chunk.end_line
        for link in governing(query, hit.source, span, standing.lapsed):
            if not scope.kinds or link.note.kind in scope.kinds:
                chunk = ChunkRow(first_id(link.note.id), *telling_span(query, link), "", None, None, None)
                reason = f"governs {hit.chunk.symbol or hit.source.path}"
                found.setdefault(link.note.path, Ranked(chunk, link.note, hit.score - JUST_BELOW, False, reason))
    return list(found.values())[:MAX_NOTES]
