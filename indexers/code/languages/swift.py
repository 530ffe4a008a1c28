"""Swift. The bundled grammar predates Swift 6."""

from indexers.code.language import Language

LANGUAGE = Language("swift", grammar="tree_sitter_swift:language", queries=("swift",))
