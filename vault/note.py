"""A note: its front matter and its body, read together."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vault.front_matter import FrontMatter, read_front_matter
from vault.links import WIKILINK, Link, file_stem, markdown_link, wikilink
from vault.markdown import MAX_HEADING_CHARACTERS, Body, parse_body

_PROPERTY_LINK = re.compile(r"\[[^\[\]]*\]\(<?([^<>]+?)>?\)")


class Note(NamedTuple):
    path: str
    lines: Sequence[str]
    front_matter: FrontMatter
    body: Body

    @property
    def title(self) -> str:
        headings = (heading.text for heading in self.body.headings if heading.level == 1 and heading.text)
        title = self.front_matter.first("title") or next(headings, "") or file_stem(self.path)
        return " ".join(title.split())[:MAX_HEADING_CHARACTERS]

    @property
    def type(self) -> str:
        return self.front_matter.first("type", "kind").casefold()

    @property
    def aliases(self) -> list[str]:
        return self.front_matter.texts("aliases", "alias")

    @property
    def tags(self) -> list[str]:
        listed = " ".join(self.front_matter.texts("tags", "tag")).replace(",", " ").split()
        tags = (tag.lstrip("#").strip("/").casefold() for tag in (*listed, *self.body.tags))
        return list(dict.fromkeys(tag for tag in tags if tag and not tag.isdigit()))

    @property
    def links(self) -> list[Link]:
        return [*filter(None, _property_links(self.front_matter)), *self.body.links]


def parse_note(path: str, text: str) -> Note:
    front_matter = read_front_matter(text)
    return Note(path, text.split("\n"), front_matter, parse_body(text, front_matter.last_line))


def _property_links(front_matter: FrontMatter) -> Iterator[Link | None]:
    for key, values in front_matter.properties.items():
        for text, line in values if key != "title" else ():  # a title is text, whatever it holds
            if "[[" in text:
                for found in WIKILINK.finditer(text):
                    yield wikilink(line, found[0], text.endswith("!", 0, found.start()))
            elif whole := _PROPERTY_LINK.fullmatch(text):
                yield markdown_link(line, whole[1], embed=False)
