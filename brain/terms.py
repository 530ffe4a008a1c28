"""Turns text into search terms. Files and queries go through the same code, so they meet.

`parseHTTPHeaders(año)` becomes `parsehttphead pars http header ano`: an identifier is kept whole and split, each
word is stemmed and loses its accents. Scripts without spaces give their characters and pairs of characters.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from Stemmer import Stemmer

MAX_WORD_LENGTH = 64  # longer runs are hashes and encoded data
MAX_REMEMBERED_WORDS = 200_000

_WORD_BYTES = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "_\n" else 32 for b in range(256))
_LANGUAGE_NAMES = (
    (b"C++", b"cplusplus "),
    (b"c++", b"cplusplus "),
    (b"C#", b"csharp "),
    (b"c# ", b"csharp "),
)
_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_WORDS = re.compile(r"[^\W\d_]\w*")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_RUNS = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_ACCENTS = re.compile("[\u0300-\u036f]")


def split_identifier(word: str) -> list[str]:
    """`parseHTTPHeaders` gives `parse`, `HTTP`, `Headers`."""
    return _PARTS.findall(word) if word.isascii() else word.split("_")


def plain_words(text: str) -> list[str]:
    """`getUser(id, v3)` gives `get`, `user`, `id`, `v3`: split, but not stemmed."""
    words = _WORDS.findall(text)
    return [
        part.lower() for word in words for part in ([word] if len(word) < 4 else split_identifier(word)) if part[1:]
    ]


class _Vocabulary(dict[bytes, bytes]):
    """Each word's terms. A repository has few distinct words, so nearly every word costs one look-up."""

    # Without its cache a stemmer keeps no state between calls, so threads can share it.
    _stem = Stemmer("english", 0).stemWords

    def __missing__(self, word: bytes) -> bytes:
        if len(self) >= MAX_REMEMBERED_WORDS:
            self.clear()
        text = word.decode(errors="replace")
        terms = self._ascii_terms(text) if word.isascii() else self._unicode_terms(text)
        self[word] = joined = " ".join(terms).encode()
        return joined

    def _ascii_terms(self, word: str) -> list[str]:
        whole = word.replace("_", "").lower()
        parts = [] if whole == word and word.isalpha() else _PARTS.findall(word)
        if len(parts) < 2 or len(word) > MAX_WORD_LENGTH:
            parts = []
        stems: list[str] = self._stem([whole[:MAX_WORD_LENGTH], *(p.lower() for p in parts if len(p) > 1)])
        return stems

    def _unicode_terms(self, word: str) -> Iterator[str]:
        plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", word)))
        for unspaced, spaced in _RUNS.findall(plain):
            if unspaced:
                yield from unspaced
                yield from map(str.__add__, unspaced, unspaced[1:])
            elif spaced.isascii():
                yield from self._ascii_terms(spaced)
            else:
                yield from spaced.casefold().split("_")


_terms_of_word = _Vocabulary().__getitem__


def _words_only(text: str) -> bytes:
    data = text.encode(errors="replace")
    for name, spelled in _LANGUAGE_NAMES:
        data = data.replace(name, spelled)
    return data.translate(_WORD_BYTES)


def _join_terms(words: bytes) -> bytes:
    return b" ".join(map(_terms_of_word, words.split()))


def term_text(text: str) -> bytes:
    """The terms of `text` in order, separated by spaces, as the text index takes them."""
    return _join_terms(_words_only(text + " "))


def term_texts(text: str, line_ranges: Iterable[tuple[int, int]]) -> list[bytes]:
    """`term_text` of several stretches of one text."""
    lines = _words_only(text).split(b"\n")
    return [_join_terms(b" ".join(lines[start - 1 : end])) for start, end in line_ranges]


def terms(text: str) -> list[str]:
    return term_text(text).decode().split()
