"""PHP."""

from indexers.code.language import Language

LANGUAGE = Language("php", grammar="php", queries=("php",))
