"""Puts a ranking in the order in which `search` lists it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from brain.passages import Passage, cut_passage
from brain.search import weights
from brain.search.ranking import Ranked, Ranking
from brain.store.candidates import Candidates, Scope
from brain.store.ids import source_of
from brain.store.query import Query


def spread_over_files(ranked: list[Ranked]) -> list[Ranked]:
    """Hold back a file's further hits, so that one long file does not fill the page. Tasks count as one file."""
    earlier: Counter[int] = Counter()
    keyed: list[tuple[bool, float, int, Ranked]] = []
    for hit in ranked:
        file = 0 if hit.source.kind == "task" else hit.source.id
        penalty = weights.REPEAT_PENALTY * earlier[file] ** 0.5
        keyed.append((not hit.exact, penalty - hit.score, len(keyed), hit))
        earlier[file] += 1
    return [hit for *_, hit in sorted(keyed)]


def page_of_hits(
    query: Query, scope: Scope, ranking: Ranking, count: int | None, explain: bool
) -> tuple[list[Callable[[], Passage]], int]:
    """The first `count` hits, whose text is read when they are called, and how many there are in all."""
    finder = Candidates(query.db, scope)
    hits = spread_over_files(ranking.ranked)
    ranked_ids = {hit.chunk.id for hit in hits}
    total = len(hits) + finder.count_matching(ranking.evidence.phrases, besides=ranked_ids)
    end = total if count is None else min(count, total)
    if end > len(hits):
        hits += _weak_matches(query, finder, ranking, ranked_ids, end)

    def passage(hit: Ranked) -> Passage:
        chunk = hit.chunk
        found = cut_passage(query, hit.source, chunk.start_line, chunk.end_line, chunk.title, chunk.symbol)
        return found._replace(signals=ranking.explain(hit)) if explain and chunk.id in ranked_ids else found

    return [partial(passage, hit) for hit in hits[:end]], total


def _weak_matches(query: Query, finder: Candidates, ranking: Ranking, ranked_ids: set[int], end: int) -> list[Ranked]:
    """Matches that were no candidates follow in the order of their BM25."""
    scores = finder.matching(ranking.evidence.phrases, weights.CHUNK_COLUMNS, end, side_discount=1.0)
    chunks = {chunk.id: chunk for chunk in finder.chunks(scores.keys() - ranked_ids)}
    sources = query.sources(set(map(source_of, chunks)))
    return [Ranked(chunks[key], sources[source_of(key)], 0.0, exact=False) for key in scores if key in chunks]
