"""Compares Brain's edges with a judge's sites."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from benchmarks.compiler_calls.sites import NAMED_KINDS, Site, Target

Match = Literal["exact", "overload", "wrong"]


class Symbol(NamedTuple):
    path: str
    name: str  # qualified
    start_line: int
    end_line: int

    @property
    def bare(self) -> str:
        return self.name.rpartition(".")[2]


class Edge(NamedTuple):
    path: str
    line: int
    target: Symbol
    how: str


class Outcome(NamedTuple):
    site: Site
    edge: Edge | None
    match: Match


class Comparison:
    def __init__(self, sites: Iterable[Site], edges: Iterable[Edge], symbols: Iterable[Symbol]) -> None:
        self._sites: dict[tuple[str, int], list[Site]] = defaultdict(list)
        self._edges: dict[tuple[str, int], list[Edge]] = defaultdict(list)
        self._symbols: dict[tuple[str, str], list[Symbol]] = defaultdict(list)
        for site in sites:
            self._sites[site.path, site.line].append(site)
        for edge in edges:
            self._edges[edge.path, edge.line].append(edge)
        for symbol in symbols:
            self._symbols[symbol.path, symbol.bare].append(symbol)

    def symbols_of(self, site: Site) -> list[Symbol]:
        """Brain's symbols for the definitions that the judge accepts."""
        return [symbol for target in site.targets if (symbol := self._symbol_at(target))]

    def of_site(self, site: Site) -> Outcome:
        """For recall: the best edge on the site's line, or else one of its name that leads elsewhere."""
        edges = self._edges[site.path, site.line]
        namesake = next((edge for edge in edges if _is_named(site, edge)), None)
        return self._best([(site, edge) for edge in edges]) or Outcome(site, namesake, "wrong")

    def of_edge(self, edge: Edge) -> Outcome | None:
        """For precision. None where the edge may belong to a call that the judge says nothing about."""
        sites = self._sites[edge.path, edge.line]
        if right := self._best([(site, edge) for site in sites]):
            return right
        candidates = [site for site in sites if _is_named(site, edge)] or list(filter(_is_renamed, sites))
        if not candidates or any(site.kind == "unjudged" for site in candidates):
            return None
        return Outcome(candidates[0], edge, "wrong")

    def _symbol_at(self, target: Target) -> Symbol | None:
        named = self._symbols[target.path, target.name]
        around = [symbol for symbol in named if symbol.start_line <= target.line <= symbol.end_line]
        return min(around, key=lambda symbol: symbol.end_line - symbol.start_line, default=None)

    def _best(self, pairs: Sequence[tuple[Site, Edge]]) -> Outcome | None:
        overload = None
        for site, edge in pairs:
            for symbol in self.symbols_of(site):
                if symbol == edge.target:
                    return Outcome(site, edge, "exact")
                if _is_overload(edge.target, symbol) or (
                    site.kind == "constructor" and _constructs(edge.target, symbol)
                ):
                    overload = Outcome(site, edge, "overload")
        return overload


def _is_named(site: Site, edge: Edge) -> bool:
    return site.name == edge.target.bare or edge.target.name.endswith(f"{site.name}.constructor")


def _is_renamed(site: Site) -> bool:
    """A call through an alias, `super` or `Self`, whose edge bears another name."""
    return site.kind in NAMED_KINDS and all(target.name != site.name for target in site.targets)


def _is_overload(one: Symbol, other: Symbol) -> bool:
    return (one.path, one.name) == (other.path, other.name)


def _constructs(member: Symbol, owner: Symbol) -> bool:
    return member.path == owner.path and member.name in (f"{owner.name}.{owner.bare}", f"{owner.name}.constructor")
