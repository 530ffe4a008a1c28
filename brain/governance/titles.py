"""Links a decision to the file or folder that its title spells out: "Merge the job queue" to `app-job-queue/`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from posixpath import dirname

from brain.governance.citations import is_real
from brain.governance.reasons import CodeLink, Strength
from brain.store.mentions import MentionReader
from brain.store.query import Query, Source
from brain.terms import split_identifier, terms

MAX_FOLDER_FILES = 60
MIN_FAMILY = 3  # so many siblings with one first word make it a mere prefix

_COLLECTION = re.compile(r"(?:^|/)(?:docs?|documentation|architecture|adrs?|decisions)/.*", re.I)


def title_links(query: Query, source: Source) -> Iterator[CodeLink]:
    if source.kind != "code" or source.role not in ("source", "config"):
        return
    reader = MentionReader(query.db)
    for place in filter(None, (source.path, dirname(source.path))):
        spellings = _spellings(reader, place, is_file=place == source.path)
        for path, decision in query.decisions().items() if spellings else ():
            is_spelt = any(each in _title_words(decision.title) for each in spellings)
            # A package's own records are about that package.
            if (
                is_spelt
                and place.startswith(_COLLECTION.sub("", path))
                and (note := query.source(path))
                and is_real(note)
            ):
                yield CodeLink(note, f"its title names {place}{'/' * (place != source.path)}", Strength.WEAK)


def _spellings(reader: MentionReader, place: str, is_file: bool) -> list[str]:
    folder, _, name = place.rpartition("/")
    words = split_identifier(name.partition(".")[0])
    if len(words) < 2 or (
        not is_file and len(reader.paths_under(f"{place}/", MAX_FOLDER_FILES + 1)) > MAX_FOLDER_FILES
    ):
        return []
    prefix = f"{folder}/".lstrip("/") + name[: name.index(words[1], len(words[0]))]
    family = {path[len(prefix) :].partition("/")[0] for path in reader.paths_under(prefix, 200)}
    forms = [words, words[1:]] if len(family) >= MIN_FAMILY or len(words) > 3 else [words]
    return [f" {' '.join(terms(' '.join(form)))} " for form in forms if len(form) > 1]  # one word is any word


@lru_cache(maxsize=4096)
def _title_words(title: str) -> str:
    return " ".join(["", *terms(title.lower()), ""])
