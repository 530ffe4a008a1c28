"""What the engine needs to know about a language."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

    from indexers.code.facts.dialect import Dialect


@dataclass(frozen=True, eq=False)
class Language:
    name: str  # as users see it
    grammar: str  # a name in tree-sitter-language-pack, or `module:function` of a grammar's own wheel
    queries: tuple[str, ...]  # files in `languages/`, without `.scm`, joined in this order
    doc_string: "Callable[[Node], Node | None]" = lambda body: None  # finds the doc inside a body
    name_noise: str = ""  # a regular expression for what a name is better without (`.prototype`)
    mask: Callable[[bytes], bytes] = lambda source: source  # blanks what the grammar cannot read
    repair: Callable[[bytes], bytes] = lambda source: source  # blanks what makes a syntax error spread
    dialect: "Dialect | None" = None  # without one, the language adds nothing to the graph
