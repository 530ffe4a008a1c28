"""What the code graph adds to a pack: the signatures of the top hit's test, callers and callees."""

from collections.abc import Sequence

from brain.context.excerpts import signature_span
from brain.explore.neighbours import neighbours
from brain.passages import Passage, cut_passage
from brain.search.ranking import Ranked
from brain.store.query import Query
from brain.store.repository import is_graph_ready

TOP_HITS = 3


def related_signatures(query: Query, hits: Sequence[Ranked]) -> list[Passage]:
    """Those of the best hit that has any, the most useful first."""
    if not is_graph_ready(query.db):
        return []
    for chunk in (hit.chunk for hit in hits[:TOP_HITS]):
        if chunk.symbol_id is not None:
            callers, callees, tests = neighbours(query, chunk.symbol_id)
            relations = [
                ("calls", callers[:1]),
                ("tests", tests[:1]),
                ("called by", callees[:2]),
                ("calls", callers[1:2]),
            ]
            passages = [
                cut_passage(
                    query, source, *signature_span(query.lines(source.id), symbol), symbol=symbol.name
                )._replace(remark=f"{relation} {chunk.symbol}", is_glimpse=True)
                for relation, definitions in relations
                for _, source, symbol in definitions
            ]
            if passages:
                return passages
    return []
