"""Ruby."""

from indexers.code.language import Language

LANGUAGE = Language("ruby", grammar="ruby", queries=("ruby",))
