"""Elixir."""

from tree_sitter import Node

from indexers.code.language import Language


def _module_doc(body: Node) -> Node | None:
    attributes = (child for child in body.named_children if child.type == "unary_operator")
    return next((node for node in attributes if (node.text or b"").startswith(b"@moduledoc")), None)


LANGUAGE = Language("elixir", grammar="elixir", queries=("elixir",), doc_string=_module_doc)
