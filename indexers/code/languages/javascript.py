"""JavaScript, with JSX."""

from indexers.code.language import Language

LANGUAGE = Language(
    "javascript",
    grammar="javascript",
    queries=("javascript", "javascript_fields"),
    name_noise=r"^(?:(?:module\.)?exports\.|module\.(?=exports$)|this\.)|\.prototype\b",
)
