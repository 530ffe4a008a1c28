"""JavaScript, with JSX."""

from indexers.code.language import Language
from indexers.code.languages.javascript_facts import DIALECT

LANGUAGE = Language(
    "javascript",
    grammar="javascript",
    queries=("javascript", "javascript_fields", "javascript_jsx"),
    name_noise=r"^(?:(?:module\.)?exports\.|module\.(?=exports$)|this\.)|\.prototype\b",
    dialect=DIALECT,
)
