"""Scala. The bundled grammar misreads Scala 3's givens."""

from indexers.code.language import Language

LANGUAGE = Language("scala", grammar="tree_sitter_scala:language", queries=("scala",))
