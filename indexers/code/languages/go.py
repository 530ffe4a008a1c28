"""Go. A method of `*List[T]` belongs to `List`."""

from indexers.code.language import Language

LANGUAGE = Language("go", grammar="go", queries=("go",), name_noise=r"[*()]|\[.*\]")
