"""Parses with the grammar for Bash."""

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


def parse(source: bytes) -> Node:
    return Parser(_BASH).parse(source).root_node
