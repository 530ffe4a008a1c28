"""Lua."""

from indexers.code.language import Language

LANGUAGE = Language("lua", grammar="lua", queries=("lua",))
