"""Import cycles, shortest first.

A tangle of files can hold exponentially many cycles. So every pair of files that import each other is listed, and
then the shortest cycle through each import that no listed cycle has used: at most one cycle for each import.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from brain.explore.edges import Edge, describe
from brain.explore.listing import Listing, Window
from brain.store.edges import EdgeReader
from brain.store.query import Query


class Cycle(NamedTuple):
    imports: list[Edge]  # each leads to the file of the next, and the last to the first

    @property
    def deferred(self) -> bool:
        """Whether one of the imports stands inside a definition, and so may not run when its file is loaded."""
        return any(edge.source.symbol for edge in self.imports)

    def to_json(self) -> dict[str, Any]:
        paths, lines = [edge.source.path for edge in self.imports], [edge.line for edge in self.imports]
        return {"paths": paths, "lines": lines, "deferred": self.deferred}


def find_cycles(query: Query, prefix: str, window: Window) -> Listing[Cycle]:
    import networkx

    edges = describe(query, EdgeReader(query.db).file_imports(prefix))
    imports = {(edge.source.path, edge.target.path): edge for edge in edges}
    graph = networkx.DiGraph(list(imports))
    tangles = [files for files in networkx.strongly_connected_components(graph) if len(files) > 1]
    tangle_of = {file: number for number, files in enumerate(tangles) for file in files}
    tangled = [(one, other) for one, other in imports if tangle_of.get(one, -1) == tangle_of.get(other)]
    rings = sorted(_covering_rings(tangled))
    cycles = [Cycle([imports[pair] for pair in pairwise([*ring, ring[0]])]) for ring in rings]
    cycles.sort(key=lambda cycle: (len(cycle.imports), cycle.deferred))
    return Listing(window.cut(cycles), len(cycles), window.offset, prefix, counts={"files": len(tangle_of)})


def _covering_rings(imports: list[tuple[str, str]]) -> Iterator[list[str]]:
    import networkx

    graph = networkx.DiGraph(imports)
    used: set[tuple[str, str]] = set()
    for importer, imported in sorted(imports, key=lambda pair: not graph.has_edge(*reversed(pair))):
        if (importer, imported) not in used:
            ring = networkx.bidirectional_shortest_path(graph, imported, importer)
            used.update(pairwise([importer, *ring]))
            first = ring.index(min(ring))
            yield ring[first:] + ring[:first]
