"""The read port for vectors. An HNSW graph over one-bit sketches finds candidates, and their vectors order them."""

from collections.abc import Iterable
from struct import pack

import numpy as np

from brain.store.candidates import Scope
from brain.store.ids import id_range
from brain.team.store.candidates import SharedCandidates
from brain.team.store.connection import PROJECT_SHIFT, Database, span
from brain.vectors.tiers import Tier

SKETCH_BITS = 512  # a shorter vector is padded, and of a longer one the start is taken
CANDIDATES = 1000  # the most that one walk through the graph gives
MAX_SCANNED = 50_000  # chunks; up to here a scan is as quick as the graph, and misses nothing


def sketch_of(vector: bytes) -> bytes:
    """In the binary form of `bit`."""
    signs = np.packbits(np.frombuffer(vector, np.int8)[:SKETCH_BITS] > 0).tobytes()
    return pack("!i", SKETCH_BITS) + signs.ljust(SKETCH_BITS // 8, b"\0")


def half_vector(vector: bytes) -> bytes:
    """In the binary form of `halfvec`, which holds every int8 exactly."""
    return pack("!hh", len(vector), 0) + np.frombuffer(vector, np.int8).astype(">f2").tobytes()


def _as_text(vector: bytes) -> dict[str, str]:
    values = np.frombuffer(vector, np.int8).tolist()
    signs = "".join("01"[value > 0] for value in values[:SKETCH_BITS])
    return {"vector": str(values), "sketch": signs.ljust(SKETCH_BITS, "0")}


class SharedVectors:
    def __init__(self, db: Database, finder: SharedCandidates) -> None:
        self._db, self._finder = db, finder

    def nearest(self, vector: bytes, scope: Scope, last_tier: int, limit: int) -> list[int]:
        values: dict[str, object] = {**_as_text(vector), "limit": limit, "tier": int(last_tier)}
        closest = f"ORDER BY sketch <~> %(sketch)s::bit({SKETCH_BITS}) LIMIT {CANDIDATES}"
        # The graph knows of no filter, so a narrow one would leave little of what it finds.
        if scope != Scope() or self._finder.chunk_count() <= MAX_SCANNED:
            spans = self._spans(scope)
            values |= {"firsts": [first for first, _ in spans], "lasts": [last for _, last in spans]}
            candidates = (
                "SELECT e.* FROM unnest(%(firsts)b::int8[], %(lasts)b::int8[]) span (first, last), LATERAL"
                " (SELECT id, vector, sketch FROM embedding WHERE id BETWEEN first AND last AND tier <= %(tier)s"
                f" OFFSET 0) e {closest}"
            )
        else:
            self._db.execute(f"SET hnsw.ef_search = {CANDIDATES}; SET hnsw.iterative_scan = relaxed_order")
            values["projects"] = list(self._finder.projects)
            select = f"SELECT id, vector FROM embedding WHERE id >> {PROJECT_SHIFT} = ANY(%(projects)b::int8[])"
            tiers = [f"tier <= {Tier.SOURCE:d}", *[f"tier > {Tier.SOURCE:d}"] * (last_tier > Tier.SOURCE)]
            candidates = " UNION ALL ".join(f"({select} AND {tier} {closest})" for tier in tiers)
        ordered = f"SELECT id FROM ({candidates}) near ORDER BY vector <=> %(vector)s::halfvec LIMIT %(limit)s"
        return [chunk for (chunk,) in self._db.execute(ordered, values)]

    def _spans(self, scope: Scope) -> list[tuple[int, int]]:
        if scope == Scope():
            return [span(project, PROJECT_SHIFT) for project in self._finder.projects]
        return list(map(id_range, self._finder.sources_in_scope.tolist()))

    def similarities(self, vector: bytes, chunks: Iterable[int]) -> dict[int, float]:
        select = "SELECT id, 1 - (vector <=> %(vector)s::halfvec) FROM embedding WHERE id = ANY(%(ids)b::int8[])"
        return dict(self._db.execute(select, {**_as_text(vector), "ids": list(chunks)}, binary=True).fetchall())
