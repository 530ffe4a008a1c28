"""TypeScript: JavaScript and its types."""

from dataclasses import replace

from indexers.code.languages import javascript

LANGUAGE = replace(
    javascript.LANGUAGE, name="typescript", grammar="typescript", queries=("javascript", "typescript")
)
