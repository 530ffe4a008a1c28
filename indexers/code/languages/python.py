"""Python."""

from tree_sitter import Node

from indexers.code.language import Language
from indexers.code.languages.python_facts import DIALECT


def _doc_string(body: Node) -> Node | None:
    first = body.named_child(0) if body.named_child_count else None
    return first if first and first.type == "string" else None


LANGUAGE = Language("python", grammar="python", queries=("python",), doc_string=_doc_string, dialect=DIALECT)
