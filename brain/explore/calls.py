"""Who calls a symbol, and what it calls."""

from collections.abc import Sequence

from brain.explore.dispatch import dispatch_to
from brain.explore.edges import USES, Edge, checked_kinds, describe
from brain.explore.listing import Listing, Window
from brain.explore.subjects import Subject
from brain.store.edges import EdgeReader, Selection, is_file_node
from brain.store.query import Query

_KINDS = (*USES, "imports")
_CONSTRUCTOR_NAMES = frozenset({"__init__", "__new__", "constructor", "initialize"})


def find_callers(query: Query, subject: Subject, kinds: Sequence[str], guesses: bool, window: Window) -> Listing[Edge]:
    """A class is also called through its constructor, and a method through those that it overrides."""
    selection = Selection("target", subject.nodes, checked_kinds(kinds, _KINDS) or ["calls"], guesses)
    if not is_file_node(subject.own[0]):
        overridden, upward_callers = dispatch_to(query, subject.own)
        selection = selection._replace(
            nodes=subject.own,
            constructors=_constructors(query, subject),
            overridden=overridden,
            not_from=upward_callers,
        )
    return _listing(query, subject, selection, window)


def find_callees(query: Query, subject: Subject, kinds: Sequence[str], guesses: bool, window: Window) -> Listing[Edge]:
    """What the subject and everything inside it call."""
    selection = Selection("source", subject.nodes, checked_kinds(kinds, _KINDS) or ["calls"], guesses)
    return _listing(query, subject, selection, window)


def _constructors(query: Query, subject: Subject) -> list[int]:
    nodes = EdgeReader(query.db).nodes(subject.nodes)
    return [
        member
        for member in subject.members
        for holder, _, name in [nodes[member].name.rpartition(".")]
        if holder == nodes[subject.own[0]].name and (name in _CONSTRUCTOR_NAMES or nodes[member].kind == "constructor")
    ]


def _listing(query: Query, subject: Subject, selection: Selection, window: Window) -> Listing[Edge]:
    reader = EdgeReader(query.db)
    rows = reader.edges(selection, *window)
    edges = [
        edge._replace(overridden=row.target in selection.overridden)
        for row, edge in zip(rows, describe(query, rows, with_code=selection.end == "target"), strict=True)
    ]
    by_kind = reader.count_by_kind(selection.end, selection.nodes)
    others = {kind: by_kind[kind] for kind in _KINDS if kind in by_kind and kind not in selection.kinds}
    hides = "calls" in selection.kinds and not selection.guesses
    hidden = reader.count_guesses(selection.end, selection.nodes) if hides else 0
    total = reader.count(selection)
    if selection.overridden and (indirect := total - reader.count(selection._replace(overridden=()))):
        others["overridden"] = indirect
    return Listing(edges, total, window.offset, subject.name, hidden, others)
