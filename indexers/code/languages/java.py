"""Java."""

from indexers.code.language import Language
from indexers.code.languages.java_facts import DIALECT

LANGUAGE = Language("java", grammar="java", queries=("java",), dialect=DIALECT)
