"""Parses with the grammar for Bash."""

import re
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from tree_sitter import Language, Node, Parser


def _bash() -> Language:
    """The package around the compiled grammar imports `importlib.resources`, which costs a third of a cold guard."""
    package = find_spec("tree_sitter_bash")
    binding = package and PathFinder.find_spec("tree_sitter_bash._binding", package.submodule_search_locations)
    if not binding:
        raise ModuleNotFoundError("No module named 'tree_sitter_bash'")
    return Language(module_from_spec(binding).language())


_BASH = _bash()


# Forms that Bash takes and the grammar does not, each with a spelling that has the same effects.
_HEREDOC = rb"""(<<-? ?['"]?\w++['"]?)"""
_RESPELLINGS = (
    (_HEREDOC + rb"((?: ++[12&]?>>? ?&?[\w./-]++)++)", rb"\2 \1"),
    (_HEREDOC + rb" *+;(?= *+\w)", rb"\1 &&"),
    (rb"(?<=[\d ])<>", b">>"),
)


def parse(source: bytes) -> tuple[Node, bytes]:
    """The tree, and the text that its positions are in."""
    root, respelt = Parser(_BASH).parse(source).root_node, source
    if not root.has_error:
        return root, source
    for pattern, replacement in _RESPELLINGS:
        respelt = re.sub(pattern, replacement, respelt)
    second = Parser(_BASH).parse(respelt).root_node
    return (root, source) if second.has_error else (second, respelt)
