"""Bash and the POSIX shell."""

from indexers.code.language import Language

LANGUAGE = Language("bash", grammar="bash", queries=("bash",))
