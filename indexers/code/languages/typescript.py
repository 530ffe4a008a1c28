"""TypeScript: JavaScript and its types."""

import re
from dataclasses import replace

from indexers.code.languages import javascript
from indexers.code.masks import blank

# The grammar does not know the variance in `interface Box<in out T>`.
_VARIANCE = re.compile(rb"(?:in out|in|out) (?=[A-Z]\w*+(?:[,>]| =| extends|\r?\n\s*+>))")


def _blank_variance(source: bytes) -> bytes:
    def in_parameters(word: re.Match[bytes]) -> bytes:
        before = source[max(0, word.start() - 40) : word.start()].rstrip()
        return blank(word[0]) if before.endswith((b"<", b",", b"*/")) else word[0]

    return _VARIANCE.sub(in_parameters, source)


LANGUAGE = replace(
    javascript.LANGUAGE,
    name="typescript",
    grammar="typescript",
    queries=("javascript", "typescript"),
    mask=_blank_variance,
)
