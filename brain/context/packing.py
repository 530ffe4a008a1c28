"""Shares a budget out among the hits, page by page, and ends each page with what it left out."""

import shlex
from collections.abc import Sequence
from itertools import accumulate
from math import exp

from brain.budget import BYTES_PER_TOKEN, bytes_for, size_of
from brain.context.formats import Pack, Remainder, TextFormat
from brain.context.page import Page
from brain.context.placing import MIN_EXCERPT, Placement
from brain.context.related import related_signatures
from brain.context.selection import select
from brain.errors import BrainError
from brain.passages import Passage
from brain.search.ranking import Ranked, Ranking
from brain.settings.budget import Budget
from brain.store.query import Query

MIN_SHARE = 0.15  # of the room that is left; a hit that stands out from the rest gets more
MIN_ALLOWANCE = 700  # bytes; less is too little to understand
RELATED_SHARE = 0.1  # kept for callers, callees and a test
OUTLINE_SHARE = 0.35  # kept for outlines when the overflow is `summarize`
MAX_ECHOED_QUERY = 100
NAMED_LEFTOVERS = 3


class Packer:
    def __init__(self, query: Query, ranking: Ranking, budget: Budget, form: TextFormat, options: Sequence[str]):
        """`options` are those that the next page's command must repeat."""
        self._query, self._ranking, self._budget, self._form, self._options = query, ranking, budget, form, options
        self._size = min(bytes_for(budget.max_tokens), budget.max_characters or bytes_for(budget.max_tokens))

    def pack(self, number: int) -> Pack:
        """Page `number`. Those before it are packed too, to know what they held."""
        waiting, page = select(self._ranking), None
        for current in range(1, number + 1):
            page = Page(self._form, self._size - self._ending_size(current + 1, waiting), self._budget.max_items, page)
            waiting = self._fill(page, waiting, related_signatures(self._query, waiting) if current == 1 else [])
            if not page.items:
                break
        items = page.items if page else []
        if not waiting:
            return self._form.pack(items, Remainder())
        if self._budget.overflow == "reject":
            raise BrainError("over-budget", "what matches is over the budget; narrow the query or raise --budget")
        if not items:
            return self._form.pack([], self._ending(1, waiting, named=0, tokens=self._size))
        packs = (self._form.pack(items, self._ending(number + 1, waiting, n)) for n in range(NAMED_LEFTOVERS, -1, -1))
        return next(pack for pack in packs if size_of(pack.text) <= self._size)

    def _fill(self, page: Page, hits: Sequence[Ranked], related: Sequence[Passage]) -> list[Ranked]:
        """Place what fits, and give back the rest."""
        is_summary = self._budget.overflow == "summarize"
        for_related = min(sum(map(self._form.cost, related)), int(page.room * RELATED_SHARE))
        for_outlines = int(page.room * OUTLINE_SHARE) * is_summary
        page.room -= for_related + for_outlines
        placed, waiting = [], []
        for hit, chance in zip(hits, _chances(hits), strict=True):
            is_full = page.items and page.room < MIN_EXCERPT
            if not is_full and self._place(page, placement := Placement(self._query, page, hit), chance):
                placed.append(placement)
            else:
                waiting.append(hit)
        page.room += for_related
        for placement in placed:
            placement.grow()
        for signature in related:
            page.add([signature], page.room)
        page.room += for_outlines
        return [
            hit
            for hit in waiting
            if not page.holds(hit.source.path, (hit.chunk.start_line, hit.chunk.end_line))
            and not (is_summary and Placement(self._query, page, hit).outline())
        ]

    def _place(self, page: Page, placement: Placement, chance: float) -> bool:
        hit = placement.hit
        if placement.is_shown:
            return True
        # A superseded decision is only pointed to, unless it was asked for by name.
        if hit.source.kind == "decision" and not hit.exact and self._query.decisions()[hit.source.path].superseded_by:
            return placement.outline()
        if self._budget.overflow == "reject":
            return placement.whole(page.room)
        share = 1.0 if hit.exact and not page.items else max(chance, MIN_SHARE)
        allowance = max(int(page.room * share), min(MIN_ALLOWANCE, page.room))
        return placement.whole(allowance) or placement.excerpt(allowance, self._ranking.evidence.rarity)

    def _ending(self, page: int, waiting: Sequence[Ranked], named: int, tokens: int | None = None) -> Remainder:
        text = self._ranking.evidence.question.text
        echo = shlex.quote(text)
        if size_of(echo) > min(MAX_ECHOED_QUERY, self._size // 10) or not text.isprintable() or text[:1] == "-":
            echo = '"$QUERY"'
        options = shlex.join(self._options) if size_of("".join(self._options)) < self._size // 10 else "..."
        words = ["brain context", echo, options, f"--budget {tokens or self._budget.max_tokens}"]
        command = " ".join(filter(None, [*words, f"--page {page}" if page > 1 else ""]))
        ids = [f"{hit.source.path}:{hit.chunk.start_line}-{hit.chunk.end_line}" for hit in waiting[:named]]
        return Remainder(len(waiting), command, ids)

    def _ending_size(self, page: int, waiting: Sequence[Ranked]) -> int:
        digits_of_token_count = len(str(self._size // BYTES_PER_TOKEN))
        for_names = min(self._size // 40, 160)
        return size_of(self._form.whole([], self._ending(page, waiting, 0))) + digits_of_token_count + for_names


def _chances(hits: Sequence[Ranked]) -> list[float]:
    """How likely each hit is the answer if those before it are not. The weights are fitted as log odds."""
    odds = [exp(hit.score) for hit in hits]
    rest = reversed(list(accumulate(reversed(odds))))
    return [own / total for own, total in zip(odds, rest, strict=True)]
