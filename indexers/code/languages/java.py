"""Java."""

from indexers.code.language import Language

LANGUAGE = Language("java", grammar="java", queries=("java",))
