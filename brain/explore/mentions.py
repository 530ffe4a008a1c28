"""Finds the code that still names a deleted symbol or file. The graph has no edge to what is gone."""

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname, splitext

from brain.explore.edges import USES
from brain.explore.naming import stem_of
from brain.explore.subjects import Mention
from brain.store.edges import EdgeReader, Node, Selection, file_node
from brain.store.query import Query, Source
from brain.terms import terms

_IMPORT_LINE = re.compile(r"\b(?:import|from|require|use|mod|include)\b")
_COMMENT_LINE = re.compile(r"\s*(?:#\s|//|/\*|\*\s)")
_FAMILIES = (".js .jsx .mjs .cjs .ts .tsx .mts .cts", ".c .h .cc .cpp .cxx .hpp", ".java .kt .scala", ".py .pyi")


def find_mentions(query: Query, deleted: Sequence[Node]) -> list[Mention]:
    gone = {(node.path, node.symbol) for node in deleted}
    # Whoever used a member of a deleted class or function has named that too.
    outermost = [node for node in deleted if (node.path, node.name.rpartition(".")[0]) not in gone]
    return [mention for node in outermost for mention in _mentions_of(query, node)]


def _mentions_of(query: Query, deleted: Node) -> Iterator[Mention]:
    reader, stem = EdgeReader(query.db), stem_of(deleted.path)
    holder, _, name = (deleted.symbol or stem).rpartition(".")
    if name.endswith("__") or not name.replace("-", "_").isidentifier():
        return
    files = reader.files_with_terms(terms(name))
    namesakes = [each for each in query.definitions_named(name) if deleted.symbol and each.symbol.name.endswith(name)]
    sources = query.sources(files)
    if namesakes:  # a name that others have too counts only beside its old home, or where that home is named
        knowing = set(reader.files_with_terms(terms(holder.rpartition(".")[2] or stem)))
        files = [file for file in files if file in knowing or dirname(sources[file].path) == dirname(deleted.path)]
    resolved = reader.edges(Selection("target", [each.id for each in namesakes], [*USES, "imports"]))
    taken = {edge.source for edge in resolved} | {each.id for each in namesakes}
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])", 0 if deleted.symbol else re.I)
    for source in (sources[file] for file in files if _family(sources[file].path) == _family(deleted.path)):
        for node, line in _places(query, source, word, imports_only=deleted.symbol is None):
            if node not in taken:
                yield Mention(node, line, deleted)


def _places(query: Query, source: Source, word: re.Pattern[str], imports_only: bool) -> Iterator[tuple[int, int]]:
    """The lines with the word, each with the innermost definition that holds it."""
    numbers = [
        number
        for number, line in enumerate(query.lines(source.id), 1)
        if word.search(line) and not _COMMENT_LINE.match(line) and (not imports_only or _IMPORT_LINE.search(line))
    ]
    definitions = query.definitions_in(source.id)[::-1] if numbers else []
    for number in numbers:
        inside = (node for node, _, symbol in definitions if symbol.start_line <= number <= symbol.end_line)
        yield next(inside, file_node(source.id)), number


def _family(path: str) -> str:
    """Files of one family can name each other's symbols."""
    suffix = splitext(path)[1]
    return next((family for family in _FAMILIES if suffix in family.split()), suffix)
