"""C."""

import re

from indexers.code.language import Language
from indexers.code.languages import c_facts
from indexers.code.masks import blank, blank_conditionals

# Macros that stand where the grammar allows no name. They are known by their capitals and their place.
_DECORATION = re.compile(
    rb"""
      ^[ \t]*+_*+[A-Z]++_[A-Z0-9_]++(?=[ \t]*\r?$)                    # QT_BEGIN_NAMESPACE
    | ^[ \t]*+(?:_*+[A-Z]++_[A-Z0-9_]++[ ](?=[\w:]++[ *&<]++[\w:]))+  # LIB_EXPORT int f()
    | (?<=\bclass[ ])[A-Z][A-Z0-9_]++(?=[ ](?!final\b)\w)         # class EXPORT A
    | (?<=\bstruct[ ])[A-Z][A-Z0-9_]++(?=[ ](?!final\b)\w++\s*+[:{])
    | (?<=\w[ ])(?:WINAPI|CALLBACK|APIENTRY|NTAPI)\b              # int WINAPI f()
    """,
    re.MULTILINE | re.VERBOSE,
)

LANGUAGE = Language(
    "c",
    grammar="c",
    queries=("c",),
    name_noise=r"^\((?:[\w ]*\*)? *|\)$",  # the brackets of `typedef void (*callback)(int)`
    mask=lambda source: _DECORATION.sub(lambda macro: blank(macro[0]), blank_conditionals(source)),
    dialect=c_facts.C,
)
