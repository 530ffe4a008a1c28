"""What names say about tests: which definitions are tests, and which file a test file is named after."""

import re

from brain.store.query import Definition

_TEST_AFFIX = re.compile(r"^test_|[_.-](?:test|spec|unittest)s?$|(?<=[a-z0-9])(?:Tests?|Spec)$")
_FOLDER_FILES = frozenset({"__init__", "index", "mod", "lib", "main", "tests", "test"})
_TEST_NAMES = {"python": re.compile("test"), "go": re.compile("Test|Example|Fuzz")}


def stem_of(path: str) -> str:
    """What a file is called. `cart/__init__.py` is called `cart`."""
    return _stem(path).lower()


def tested_stem(path: str) -> str:
    """`test_cart.py`, `cart_test.go`, `CartTest.java`, `cart.spec.ts` and `cart/tests.py` all give `cart`."""
    return _TEST_AFFIX.sub("", _stem(path)).lower()


def _stem(path: str) -> str:
    folder, _, name = path.rpartition("/")
    stem = name.rpartition(".")[0] or name
    return folder.rpartition("/")[2] if folder and stem in _FOLDER_FILES else stem


def is_test_name(definition: Definition) -> bool:
    """Whether a definition in test code may be a test. Many languages mark one by an attribute, not by its name."""
    symbol = definition.symbol
    if symbol.kind not in ("function", "method"):
        return symbol.kind == "test"
    pattern = _TEST_NAMES.get(definition.source.language)
    return pattern is None or bool(pattern.match(symbol.name.rpartition(".")[2]))
