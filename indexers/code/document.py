"""Puts a file's symbols, chunks and facts together."""

from brain.records import Document
from indexers.code.chunks import cut_at_definitions
from indexers.code.definitions import find_definitions
from indexers.code.language import Language
from indexers.code.syntax import Syntax


def build_document(language: Language, text: str) -> Document:
    syntax = Syntax(language, text)
    symbols, _ = find_definitions(language, syntax)
    return Document("code", language.name, cut_at_definitions(text.split("\n"), symbols), symbols=symbols)
