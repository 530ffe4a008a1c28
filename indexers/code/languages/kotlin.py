"""Kotlin."""

from indexers.code.language import Language

LANGUAGE = Language("kotlin", grammar="kotlin", queries=("kotlin",))
