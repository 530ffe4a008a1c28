"""C#. As with Java's packages, a namespace is no part of a name."""

from indexers.code.language import Language
from indexers.code.masks import blank_conditionals

LANGUAGE = Language(
    "csharp", grammar="tree_sitter_c_sharp:language", queries=("csharp",), mask=blank_conditionals
)
