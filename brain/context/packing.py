"""Shares a budget out among the hits, page by page, and ends each page with what it left out."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate
from math import exp
from typing import NamedTuple

from brain.budget import BYTES_PER_TOKEN, bytes_for, size_of
from brain.context.formats import Pack, Remainder, TextFormat
from brain.context.page import Page
from brain.context.placing import MIN_EXCERPT, Placement
from brain.context.repeats import Given
from brain.errors import BrainError
from brain.passages import Passage
from brain.search.ranking import Ranked
from brain.settings.budget import Budget
from brain.store.query import Query, Source

MIN_SHARE = 0.15  # of the room that is left; a hit that stands out from the rest gets more
MIN_ALLOWANCE = 700  # bytes; less is too little to understand
RELATED_SHARE = 0.1  # kept for callers, callees and a test
OUTLINE_SHARE = 0.35  # kept for outlines when the overflow is `summarize`
POINTER_SHARE = 0.25  # the most that goes to naming what the reader has already
MAX_ECHOED_QUERY = 100
NAMED_LEFTOVERS = 3


class Request(NamedTuple):
    text: str
    options: Sequence[str]  # those that the next page's command must repeat
    budget: Budget
    form: TextFormat


class Packer:
    def __init__(
        self,
        query: Query,
        request: Request,
        rarity: Mapping[str, float],
        given: Given | None,
        drift_mark: Callable[[Query, Source], str | None],
    ) -> None:
        self._query, self._request, self._rarity, self._given = query, request, rarity, given
        self._budget, self._form = request.budget, request.form
        self._drift_mark = cache(partial(drift_mark, query))
        self._size = min(bytes_for(self._budget.max_tokens), self._budget.max_characters or 1 << 62)

    def pack(self, hits: list[Ranked], related: Sequence[Passage], number: int) -> Pack:
        """Page `number`. Those before it are packed too, to know what they held, unless the ledger knows."""
        number = 1 if self._given else number
        waiting, page = hits, None
        for current in range(1, number + 1):
            page = Page(self._form, self._size - self._ending_size(current + 1, waiting), self._budget.max_items, page)
            if self._given:
                for source in {hit.source for hit in hits}:
                    page.take_as_shown(source.path, self._given.lines_in(source.path, self._query.lines(source.id)))
            waiting = self._fill(page, waiting, related if current == 1 else [])
            if not page.items:
                break
        items = page.in_reading_order() if page else []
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
        hits = self._point_to_repeats(page, hits) if self._given else hits
        is_summary = self._budget.overflow == "summarize"
        for_related = min(sum(map(self._form.cost, related)), int(page.room * RELATED_SHARE))
        for_outlines = int(page.room * OUTLINE_SHARE) * is_summary
        page.room -= for_related + for_outlines
        placed, waiting = [], []
        for hit, chance in zip(hits, _chances(hits), strict=True):
            is_full = page.items and page.room < MIN_EXCERPT
            if not is_full and self._place(page, placement := self._placement(page, hit), chance):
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
            and not (is_summary and self._placement(page, hit).outline())
        ]

    def _point_to_repeats(self, page: Page, hits: Sequence[Ranked]) -> list[Ranked]:
        """Name the best hits that the reader has, in a line each, and give back those that it has not."""
        floor, new = page.room * (1 - POINTER_SHARE), []
        for hit in hits:
            placement = self._placement(page, hit)
            if not placement.is_shown:
                new.append(hit)
            elif page.room > floor:
                placement.point_back()
        return new

    def _placement(self, page: Page, hit: Ranked) -> Placement:
        mark = None if hit.source.kind == "code" else self._drift_mark(hit.source)
        return Placement(self._query, page, hit, [remark for remark in (hit.reason, mark) if remark])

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
        return placement.whole(allowance) or placement.excerpt(allowance, self._rarity)

    def _ending(self, page: int, waiting: Sequence[Ranked], named: int, tokens: int | None = None) -> Remainder:
        text, options = self._request.text, shlex.join(self._request.options)
        echo = _quoted(text) if text else ""
        if size_of(echo) > min(MAX_ECHOED_QUERY, self._size // 10) or not text.isprintable() or text[:1] == "-":
            echo = '"$QUERY"'
        words = ["brain context", echo, options if size_of(options) < self._size // 10 else "..."]
        words += [f"--budget {tokens or self._budget.max_tokens}", f"--page {page}" * (page > 1 and not self._given)]
        ids = [f"{hit.source.path}:{hit.chunk.start_line}-{hit.chunk.end_line}" for hit in waiting[:named]]
        return Remainder(len(waiting), " ".join(filter(None, words)), ids)

    def _ending_size(self, page: int, waiting: Sequence[Ranked]) -> int:
        digits_of_token_count = len(str(self._size // BYTES_PER_TOKEN))
        for_names = min(self._size // 40, 160)
        return size_of(self._form.whole([], self._ending(page, waiting, 0))) + digits_of_token_count + for_names


def _quoted(text: str) -> str:
    """For a shell. `shlex` spells an apostrophe with five quotes, and questions are full of them."""
    is_plain = "'" in text and set(text).isdisjoint('"$`\\!')
    return f'"{text}"' if is_plain else shlex.quote(text)


def _chances(hits: Sequence[Ranked]) -> list[float]:
    """How likely each hit is the answer if those before it are not. The weights are fitted as log odds."""
    odds = [exp(hit.score) for hit in hits]
    rest = reversed(list(accumulate(reversed(odds))))
    return [own / total for own, total in zip(odds, rest, strict=True)]
