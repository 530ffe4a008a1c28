"""Reads which records a record supersedes or amends, and which do so to it."""

import re
from collections.abc import Iterator, Sequence

from vault.decisions.names import leading_number, record_name
from vault.decisions.records import Reference, Relation
from vault.links import WIKILINK, Link, markdown_link, wikilink

_PARTLY = r"(?:part(?:ial)?ly|in part)"
_PHRASE = re.compile(
    rf"(?:(?P<partly>{_PARTLY}) )?"
    r"(?:(?P<active>super[sc]ee?des|replaces|obsoletes|amends)"
    rf"|(?P<passive>super[sc]ee?ded|replaced|obsoleted|amended)"
    rf"(?: {_PARTLY}| (?:on |in )?\(?\d[\d/-]*\)?)?"
    r"(?:[ _-]?by| with)|(?P<implied>super[sc]eded(?:[ ,.:;(—–-]*see)?|deprecated (?:by|in favou?r of)))"
    rf"\b(?P<part> {_PARTLY}| (?:parts?|portions?|sections?|some) of)?",
    re.IGNORECASE,
)
# What may stand before a phrase that is about this record: not "may be", "is not" or another subject.
_ABOUT_THIS_RECORD = re.compile(
    r"(?:^\W*|[.;:,(|—–-] ?|\b(?:accepted|approved|deprecated|rejected|obsolete|\d+)\W*|\b(?:and|but) "
    r"|\b(?:this(?: (?:adr|rfc|pep|decision|record|proposal|document|one))*|it) )"
    r"(?:(?:is|was|has|been|now|also|hereby|fully|later|since|therefore) )*$",
    re.IGNORECASE,
)
_OPENS_A_STATEMENT = re.compile(r"^\W*(?:(?:note|warning|update)\W*)?$|\bthis\b", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:[\s:|,;&*_`(\"'>-]|\b(?:and|the|both|see|decision in)\b)*+", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(
    r"\[([^\[\]]*)\](?:\(<?((?:[^()<>\"]|\([^()]*\))*)>?(?:\"[^\"]*\")?\)|\[[^\[\]]*\])?"
)
_FILE_NAME = re.compile(r"[\w./:%-]+\.(?:md|markdown|rst)\b|\d{3,8}(?:-\w+)*-[a-z][\w-]*")
_ID = re.compile(r"(?:[A-Za-z]+[-_]){0,3}[A-Za-z]*[-_ ]?#?\d{1,6}\b(?![./-]\d)[\w-]*")
# The title or remark between one reference of a list and the next.
_REMARK = re.compile(r"\s*(?:\([^()]*\))?")


def phrase_references(text: str, links: Sequence[Link], is_metadata: bool) -> Iterator[Reference]:
    """Read phrases such as `Superseded by ADR-7`. `links` are those that the parser found on the line."""
    text = " ".join(text.replace("*", "").split())
    for phrase in _PHRASE.finditer(text):
        before = text[: phrase.start()]
        if not _ABOUT_THIS_RECORD.search(before[-60:]):
            continue
        if not is_metadata and not _OPENS_A_STATEMENT.search(before.rpartition(". ")[2]):
            continue
        rest = text[phrase.end() :]
        is_partial = re.search(rf"amend|{_PARTLY}|\bof$(?<!r of)", phrase[0], re.IGNORECASE) or re.match(
            rf"[^.;]*\({_PARTLY}\)", rest, re.IGNORECASE
        )
        relation: Relation
        if phrase["active"]:
            relation = "amends" if is_partial else "supersedes"
        else:
            relation = "amended_by" if is_partial else "superseded_by"
        yield from listed_references(relation, rest, links, is_metadata)


def listed_references(
    relation: Relation, text: str, links: Sequence[Link], is_metadata: bool
) -> Iterator[Reference]:
    """The links and ids that the text starts with. `N/A` and other prose give none."""
    position = 0
    while True:
        position = _skip(_LEAD_IN, text, position)
        if found := WIKILINK.match(text, position):
            link = wikilink(0, found[0], embed=False)
            target, name = link.target if link else "", ""
        elif found := _MARKDOWN_LINK.match(text, position):
            target, name = _destination(found[2], links), found[1].strip("`_# ")
        elif found := _FILE_NAME.match(text, position):
            target, name = _destination(found[0], ()), ""
        elif (found := _ID.match(text, position)) and _is_id(found, is_metadata):
            target, name = "", found[0].lstrip("#")
        else:
            return
        # A link to another site may name a record of another project, so its number proves nothing.
        number = (None if "://" in found[0] else leading_number(record_name(target))) or leading_number(name)
        if (target or number) and not re.search(r"[xX]{3}|NNN", target):
            yield Reference(relation, target, str(number or ""))
        position = _skip(_REMARK, text, found.end())


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _destination(written: str | None, links: Sequence[Link]) -> str:
    if written is None:  # `[text][label]`, which only the parser can follow
        return links[0].target if len(links) == 1 else ""
    if link := markdown_link(0, written.strip(), embed=False):
        return link.target
    name = written.partition("#")[0].rpartition("/")[2]
    return name if name.endswith(".md") and leading_number(name) else ""


def _is_id(found: re.Match[str], is_metadata: bool) -> bool:
    """A bare number counts only where nothing else can be meant: `Replaces 3 servers` names no record."""
    number = leading_number(found[0].lstrip("#"))
    if not number:
        return False
    stands_alone = re.match(r"\s*(?:$|[,.;:|()]|and\b)", found.string[found.end() :])
    return bool(number.series or number.digits.startswith("0") or (is_metadata and stands_alone))
