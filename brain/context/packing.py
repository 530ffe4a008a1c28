"""Fills a pack: each hit whole where it fits its share of the budget, and cut down where it does not."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from brain.budget import BYTES_PER_TOKEN, bytes_for, size_of
from brain.context.excerpts import Span, best_window, signature_span
from brain.context.formats import Pack, Remainder, TextFormat
from brain.context.page import Page
from brain.context.selection import select
from brain.errors import BrainError
from brain.passages import Passage, cut_passage
from brain.search.ranking import Ranked, Ranking
from brain.search.signals import TYPE_KINDS
from brain.settings.budget import Budget
from brain.store.query import Query

FIRST_SHARE = 0.5  # of the room that is left, for the best hit
LATER_SHARE = 0.3
MIN_ALLOWANCE = 700  # bytes; less is too little to understand
MIN_EXCERPT = 160
OUTLINE_SHARE = 0.35  # kept for outlines when the overflow is `summarize`
MAX_ECHOED_QUERY = 100
NAMED_LEFTOVERS = 3


class Unit(NamedTuple):
    """A hit, with the function or record around it."""

    hit: Ranked
    whole: Span
    signature: Span | None

    @property
    def matched(self) -> Span:
        return self.hit.chunk.start_line, self.hit.chunk.end_line


class Packer:
    def __init__(self, query: Query, ranking: Ranking, budget: Budget, form: TextFormat, options: Sequence[str]):
        """`options` are those that the next page's command must repeat."""
        self._query, self._ranking, self._budget, self._form, self._options = (
            query,
            ranking,
            budget,
            form,
            options,
        )
        self._size = min(bytes_for(budget.max_tokens), budget.max_characters or bytes_for(budget.max_tokens))

    def pack(self, number: int) -> Pack:
        """Page `number`. Those before it are packed too, to know what they held."""
        waiting, page = select(self._ranking), None
        ending = self._ending(number + 1, waiting, named=0)
        for current in range(1, number + 1):
            room = self._size - self._room_for_ending(current + 1, waiting)
            page = Page(self._form, room, self._budget.max_items, page)
            waiting = self._fill(page, waiting)
            if not page.items:
                break
        items = page.items if page else []
        if waiting and self._budget.overflow == "reject":
            raise BrainError("over-budget", "what matches is over the budget; narrow the query or raise --budget")
        if waiting and not items:
            ending = self._ending(1, waiting, named=0, tokens=self._size)
        elif waiting:
            packs = (
                self._form.pack(items, self._ending(number + 1, waiting, n)) for n in range(NAMED_LEFTOVERS, -1, -1)
            )
            return next(pack for pack in packs if size_of(pack.text) <= self._size)
        return self._form.pack(items, ending if waiting else Remainder())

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

    def _room_for_ending(self, page: int, waiting: Sequence[Ranked]) -> int:
        digits_of_token_count = len(str(self._size // BYTES_PER_TOKEN))
        for_names = min(self._size // 40, 160)
        return size_of(self._form.whole([], self._ending(page, waiting, 0))) + digits_of_token_count + for_names

    def _fill(self, page: Page, hits: Sequence[Ranked]) -> list[Ranked]:
        """Place what fits, and give back the rest."""
        kept_back = int(page.room * OUTLINE_SHARE) if self._budget.overflow == "summarize" else 0
        page.room -= kept_back
        cut: list[tuple[Unit, list[Passage]]] = []
        waiting = []
        for hit in hits:
            before = len(page.items)
            if (page.room < MIN_EXCERPT and before) or not self._place(page, unit := self._unit(hit)):
                waiting.append(hit)
            elif any(item.remark for item in page.items[before:]):
                cut.append((unit, page.items[before:]))
        for unit, pieces in cut:
            if not self._is_outdated(unit):
                page.replace(pieces, self._passage(unit, unit.whole))
        page.room += kept_back
        if kept_back:
            waiting = [hit for hit in waiting if not self._place_outline(page, self._unit(hit))]
        return [hit for hit in waiting if self._unseen(page, hit, (hit.chunk.start_line, hit.chunk.end_line))]

    def _unit(self, hit: Ranked) -> Unit:
        chunk, lines = hit.chunk, self._query.lines(hit.source.id)
        if chunk.symbol_id is None:
            is_record = hit.source.kind == "decision" or hit.exact
            return Unit(hit, (1, hit.source.lines) if is_record else (chunk.start_line, chunk.end_line), None)
        symbol = self._query.definitions([chunk.symbol_id])[chunk.symbol_id].symbol
        # A class's methods rank by themselves, so its head does not bring them along.
        around = chunk if symbol.kind in TYPE_KINDS and not hit.exact else symbol
        whole = min(around.start_line, chunk.start_line), max(around.end_line, chunk.end_line)
        return Unit(hit, whole, signature_span(lines, symbol))

    def _place(self, page: Page, unit: Unit) -> bool:
        if not self._unseen(page, unit.hit, unit.matched):
            return True
        if self._is_outdated(unit):
            return self._place_outline(page, unit)
        share = LATER_SHARE if page.items else FIRST_SHARE
        is_wanted_whole = self._budget.overflow == "reject" or (unit.hit.exact and not page.items)
        allowance = page.room if is_wanted_whole else max(int(page.room * share), min(MIN_ALLOWANCE, page.room))
        pieces = [self._passage(unit, span) for span in self._unseen(page, unit.hit, unit.whole)]
        if page.add(pieces, allowance):
            return True
        return self._budget.overflow != "reject" and self._place_excerpt(page, unit, allowance)

    def _place_excerpt(self, page: Page, unit: Unit, allowance: int) -> bool:
        lines = self._query.lines(unit.hit.source.id)
        remark = f"part of {unit.whole[0]}-{unit.whole[1]}"
        stretch = max(self._unseen(page, unit.hit, unit.matched), key=lambda span: span[1] - span[0])
        size = allowance - self._form.cost(self._passage(unit, stretch, remark)._replace(text=""))
        if size < MIN_EXCERPT and page.items:
            return False
        window = stretch
        while size > 0:
            window = best_window(lines, stretch, self._ranking.evidence.rarity, size)
            if page.add([self._passage(unit, span, remark) for span in self._headed(page, unit, window)], allowance):
                return True
            size = size * 4 // 5 - 20
        line = self._passage(unit, (window[0], window[0]), remark)
        return (not page.items and (page.add([line], page.room) or page.add_clipped(line, page.room))) or (
            unit.signature is None and page.add_clipped(line, allowance)
        )

    def _headed(self, page: Page, unit: Unit, window: Span) -> list[Span]:
        """The window under its signature; as one stretch where the two are close."""
        if unit.signature is None or window[0] <= unit.signature[0] <= window[1]:
            return [window]
        first, second = sorted([unit.signature, window])
        spans = [(first[0], max(first[1], second[1]))] if second[0] - first[1] <= 4 else [first, second]
        return [piece for span in spans for piece in self._unseen(page, unit.hit, span)]

    def _place_outline(self, page: Page, unit: Unit) -> bool:
        span = unit.signature or (unit.matched[0], unit.matched[0])
        remark = f"outline of {unit.whole[0]}-{unit.whole[1]}"
        shown = any(item.path == unit.hit.source.path and item.remark == remark for item in page.items)
        return shown or page.add([self._passage(unit, span, remark)], page.room)

    def _is_outdated(self, unit: Unit) -> bool:
        """A superseded decision is only pointed to, unless it was asked for by name."""
        source = unit.hit.source
        return (
            source.kind == "decision"
            and not unit.hit.exact
            and bool(self._query.decisions()[source.path].superseded_by)
        )

    def _unseen(self, page: Page, hit: Ranked, span: Span) -> list[Span]:
        return page.unseen(hit.source.path, self._query.lines(hit.source.id), span)

    def _passage(self, unit: Unit, span: Span, remark: str | None = None) -> Passage:
        chunk = unit.hit.chunk
        title = chunk.title if span[0] >= chunk.start_line and span[1] <= chunk.end_line else ""
        return cut_passage(self._query, unit.hit.source, *span, title, chunk.symbol)._replace(remark=remark)
