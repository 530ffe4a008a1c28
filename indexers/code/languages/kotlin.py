"""Kotlin."""

import re

from indexers.code.language import Language

# The grammar loses a class whose primary constructor starts on the next line, so the two lines are joined.
_SPLIT_HEADER = re.compile(rb"(class \w++(?:<[^<>\n]*+>)?\r?)\n(?= *+(?:@?\w++ )*?constructor\()")

LANGUAGE = Language(
    "kotlin", grammar="kotlin", queries=("kotlin",), mask=lambda source: _SPLIT_HEADER.sub(rb"\1 ", source)
)
