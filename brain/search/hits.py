"""Runs a search, and makes a page of hits from its ranking."""

from collections import Counter
from math import inf
from typing import Any, NamedTuple

from brain.passages import Passage, cut_passage
from brain.search import weights
from brain.search.evidence import gather
from brain.search.question import Question
from brain.search.ranking import Ranked, Ranking, rank
from brain.search.supersession import lift_successors
from brain.store import Store
from brain.store.candidates import Candidates, Scope
from brain.store.ids import first_id, source_of
from brain.store.query import Query


class SearchResult(NamedTuple):
    hits: list[Passage]
    omitted: int  # matches after these
    rarity: dict[str, float]  # the query's terms that the project holds, with how telling each is

    def to_json(self) -> dict[str, Any]:
        return {"hits": [hit.to_json() for hit in self.hits], "omitted": self.omitted}


def rank_chunks(store: Store, query: Query, question: Question, scope: Scope, vector: bytes | None) -> Ranking:
    ranking = rank(gather(store, query, question, scope, vector))
    if all(source.kind != "decision" for source in ranking.evidence.sources.values()):
        return ranking
    finder = Candidates(store.db, scope)

    def opening(path: str) -> Ranked | None:
        source = query.source(path)
        if source is None or not finder.holds(source.id):
            return None
        return Ranked(finder.chunks([first_id(source.id)])[0], source, -inf, exact=False)

    return ranking._replace(ranked=lift_successors(ranking.ranked, query.decisions(), opening))


def spread_over_files(ranked: list[Ranked]) -> list[Ranked]:
    """Hold back a file's further hits, so that one long file does not fill the page."""
    earlier: Counter[int] = Counter()
    keyed: list[tuple[bool, float, int, Ranked]] = []
    for hit in ranked:
        penalty = weights.REPEAT_PENALTY * earlier[hit.source.id] ** 0.5
        keyed.append((not hit.exact, penalty - hit.score, len(keyed), hit))
        earlier[hit.source.id] += 1
    return [hit for *_, hit in sorted(keyed)]


def page_of_hits(query: Query, scope: Scope, ranking: Ranking, limit: int, offset: int, explain: bool) -> SearchResult:
    finder, evidence = Candidates(query.db, scope), ranking.evidence
    hits = spread_over_files(ranking.ranked)
    ranked_ids = {hit.chunk.id for hit in hits}
    total = len(hits) + finder.count_matching(evidence.phrases, besides=ranked_ids)
    end = min(offset + limit, total) if limit else total
    if end > len(hits):
        hits += _weak_matches(query, finder, ranking, ranked_ids, end)
    passages = [
        cut_passage(
            query, hit.source, hit.chunk.start_line, hit.chunk.end_line, hit.chunk.title, hit.chunk.symbol
        )._replace(signals=ranking.explain(hit) if explain and hit.chunk.id in ranked_ids else None)
        for hit in hits[offset:end]
    ]
    return SearchResult(passages, total - end, evidence.rarity)


def _weak_matches(query: Query, finder: Candidates, ranking: Ranking, ranked_ids: set[int], end: int) -> list[Ranked]:
    """Matches that were no candidates follow in the order of their BM25."""
    scores = finder.matching(ranking.evidence.phrases, weights.CHUNK_COLUMNS, end, side_discount=1.0)
    chunks = {chunk.id: chunk for chunk in finder.chunks(scores.keys() - ranked_ids)}
    sources = query.sources(set(map(source_of, chunks)))
    return [Ranked(chunks[key], sources[source_of(key)], 0.0, exact=False) for key in scores if key in chunks]
