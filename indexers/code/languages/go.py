"""Go. A method of `*List[T]` belongs to `List`."""

from indexers.code.language import Language
from indexers.code.languages.go_facts import DIALECT

LANGUAGE = Language("go", grammar="go", queries=("go",), name_noise=r"[*()]|\[.*\]", dialect=DIALECT)
