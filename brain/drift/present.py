"""The prints of the code as it is now."""

from brain.drift.prints import CodeReader, Prints, digest_of
from brain.governance.targets import Target
from brain.store.memo import memoized
from brain.store.query import Query


class Present:
    def __init__(self, query: Query, reader: CodeReader) -> None:
        self.query, self.reader = query, reader

    def prints(self, path: str) -> Prints:
        source = self.query.source(path)
        return self.reader.prints(path, "\n".join(self.query.lines(source.id))) if source else {}

    def digest(self, target: Target) -> str:
        """Of a symbol, or of a whole file in any order. It is kept, since a long file takes a tenth of a second."""
        source = self.query.source(target.path)
        slot, key = f"print {target.path}::{target.symbol}", source.digest if source else ""
        return str(memoized(self.query.db, slot, key, lambda: self._digest(target)))

    def _digest(self, target: Target) -> str:
        prints = self.prints(target.path)
        chosen = [prints[target.symbol]] if target.symbol in prints else prints.values()
        return digest_of(" ".join(sorted(each.digest for each in chosen)))

    def has_anywhere(self, name: str, digest: str) -> bool:
        """Whether some file defines this very code, under the same last name."""
        namesakes = self.query.definitions_named(name.rpartition(".")[2])
        found = (self.prints(each.source.path).get(each.symbol.name) for each in namesakes)
        return any(each and each.digest == digest for each in found)
