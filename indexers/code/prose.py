"""Reduces signatures, comments and doc strings to one short line."""

import re

MAX_CHARACTERS = 300
_OPENING = re.compile(r"""(?:@\w*doc +)?(?:[rRuU]|~[sS])?(?:\"\"\"|'''|["'])|/\*+!?|--\[\[|=begin""")
_CLOSINGS = ('"""', "'''", "*/", "]]", "=end", '"', "'")
_BANNER_ENDS = tuple(mark * 3 for mark in "-=*/#~")
_MARGIN = re.compile(r"\s*(?://[/!]?|#+:?|--+|\*+(?!\S))?")
_MARKUP = re.compile(r"</?(?:summary|p|para)>")


def one_line(text: str) -> str:
    if "\n" in text or "  " in text:
        text = " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return text.strip()[:MAX_CHARACTERS]


def first_paragraph(doc: str) -> str:
    """The text of a comment or doc string up to its first blank line or tag, without its markers."""
    if not doc:
        return ""
    if opening := _OPENING.match(doc):
        closing = next((mark for mark in _CLOSINGS if doc.endswith(mark)), "")
        doc = doc[opening.end() :].removesuffix(closing)
    paragraph: list[str] = []
    for line in _MARKUP.sub("", doc[: MAX_CHARACTERS * 4]).split("\n"):
        words = _MARGIN.sub("", line, count=1).strip()
        if words.endswith(_BANNER_ENDS):
            words = words.strip(" -=*/#~")
        if words.strip("-=*/#~") and not words.startswith(("@", "<param", "<returns")):
            paragraph.append(words)
        elif paragraph:
            break
    return one_line(" ".join(paragraph))
