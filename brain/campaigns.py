"""Finds a project's campaigns in the index."""

import re

from brain.governance.citations import is_real
from brain.store.mentions import MentionReader
from brain.store.query import Query
from vault.campaigns import Campaign, read_campaign
from vault.note import parse_note

FOLDER = "campaigns"

# Also where the front matter is broken, so that such a note is reported and does not vanish.
_TYPED = re.compile(r"\A\s*---(?:(?!\n---).)*?\ntype *: *['\"]?campaign\b", re.IGNORECASE | re.DOTALL)


def campaigns_in(query: Query) -> list[Campaign]:
    """Notes of `type: campaign` that have the tag or lie in such a folder. The last to be updated comes first."""
    reader = MentionReader(query.db)
    folders = reader.folders_ending(FOLDER, in_any_case=True)
    filed = (query.source(path) for folder in folders for path in reader.paths_under(f"{folder}/"))
    notes = {each for each in (*filed, *query.sources_labelled("#campaign")) if each and each.language == "markdown"}
    texts = ((note.path, "\n".join(query.lines(note.id))) for note in notes if is_real(note))
    campaigns = (read_campaign(parse_note(path, text)) for path, text in texts if _TYPED.match(text))
    return sorted(campaigns, key=lambda each: (each.updated, each.path), reverse=True)
