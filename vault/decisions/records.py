"""A decision as its own file tells it, and as it stands among the others."""

import json
from typing import Literal, NamedTuple

Status = Literal["proposed", "accepted", "rejected", "deferred", "deprecated", "superseded"]
Relation = Literal["supersedes", "superseded_by", "amends", "amended_by"]


class Reference(NamedTuple):
    """What one record says about another, which it names by a link, an id or both."""

    relation: Relation
    target: str = ""
    id: str = ""


class DecisionRecord(NamedTuple):
    path: str
    id: str
    title: str
    collection: str  # the folder in which its number means something
    status: Status | None = None
    date: str | None = None
    deciders: tuple[str, ...] = ()
    references: tuple[Reference, ...] = ()
    aliases: tuple[str, ...] = ()  # every spelling of its id
    warnings: tuple[str, ...] = ()

    def to_json(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "DecisionRecord":
        fields = json.loads(text)
        fields["references"] = [Reference(*reference) for reference in fields["references"]]
        for name in ("deciders", "references", "aliases", "warnings"):
            fields[name] = tuple(fields[name])
        return cls(**fields)


class Decision(NamedTuple):
    id: str
    path: str
    title: str
    status: Status | None
    date: str | None  # ISO
    deciders: tuple[str, ...]
    superseded_by: tuple[str, ...]  # paths, like the next two
    supersedes: tuple[str, ...]
    amended_by: tuple[str, ...]
    warnings: tuple[str, ...]
    would_supersede: tuple[str, ...] = ()  # once it is accepted

    @property
    def subject(self) -> str:
        """The title without the number that adr-tools puts before it."""
        number, _, rest = self.title.partition(". ")
        return rest if rest and number.isdigit() else self.title
