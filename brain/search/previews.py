"""How a page of hits is printed: each hit's place, and the two lines that say most."""

from collections.abc import Mapping, Sequence

from brain.context.excerpts import line_worths
from brain.context.formats import compact_json, harmless
from brain.passages import Passage

PREVIEW_LINES = 2
PREVIEW_WIDTH = 140
_BOLD, _PLACE, _DIM, _YELLOW = "1", "1;36", "2", "33"


def print_hits(hits: Sequence[Passage], omitted: int, offset: int, rarity: Mapping[str, float], form: str) -> str:
    if form == "json":
        return compact_json({"hits": [hit.to_json() for hit in hits], "omitted": omitted}) + "\n"

    def styled(text: str, style: str) -> str:
        return f"\x1b[{style}m{harmless(text)}\x1b[m" if form == "terminal" and text else harmless(text)

    rows = []
    for hit in hits:
        rows.append(f"{styled(hit.id, _PLACE)} {styled(hit.caption, _BOLD)}".rstrip())
        rows += (f"  {styled(f'{number}:', _DIM)} {harmless(line)}" for number, line in _preview(hit, rarity))
        if hit.signals:
            rows.append(styled("  " + ", ".join(f"{name} {share:g}" for name, share in hit.signals.items()), _YELLOW))
    if omitted:
        rows.append(styled(f"{omitted:,} more; add --offset {offset + len(hits)}", _DIM))
    return (
        "\n".join(rows or [f"There are no hits after the first {offset:,}." if offset else "Nothing matches."]) + "\n"
    )


def _preview(hit: Passage, rarity: Mapping[str, float]) -> list[tuple[int, str]]:
    """The line that defines the symbol, and those that hold most of the query. A title is in the caption already."""
    lines = hit.text.split("\n")
    worths = line_worths(lines, rarity)
    name = (hit.symbol or "").rpartition(".")[2]
    defining = [n for n, line in enumerate(lines) if name and name in line and line.lstrip()[:1] not in "#/*@"][:1]
    telling = [n for n, line in enumerate(lines) if any(map(str.isalnum, line)) and line.lstrip("# ") not in hit.title]
    chosen = list(dict.fromkeys([*defining, *sorted(telling, key=lambda n: -worths[n])]))[:PREVIEW_LINES]
    return [(hit.start_line + n, _shortened(lines[n].strip(), rarity)) for n in sorted(chosen)]


def _shortened(line: str, rarity: Mapping[str, float]) -> str:
    """A paragraph is often one line, so show the stretch that matches."""
    if len(line) <= PREVIEW_WIDTH:
        return line
    step = PREVIEW_WIDTH // 2
    starts = [0, *(line.find(" ", n, n + step) + 1 or n for n in range(step, len(line) - step // 2, step))]
    worths = line_worths([line[start : start + PREVIEW_WIDTH] for start in starts], rarity)
    start = starts[worths.index(max(worths))]
    return f"{'…' * bool(start)}{line[start : start + PREVIEW_WIDTH]}{'…' * (start + PREVIEW_WIDTH < len(line))}"
