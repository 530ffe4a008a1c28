"""What commands print: JSON, compact text for a pipe, or the same text in colour for a terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from brain.context.formats import harmless
from brain.notes import NoteLink
from cli.call import Call

if TYPE_CHECKING:
    from brain.api import Status
    from brain.settings.init import InitReport

Row = Sequence[tuple[str, str]]  # pieces of one line, each with its style


def print_rows(call: Call, rows: Iterable[Row]) -> None:
    if not call.for_person:
        return call.print(*(harmless("".join(text for text, _ in row)).rstrip() for row in rows))
    from rich.text import Text

    call.listener.end_progress()
    lines = (Text.assemble(*((harmless(text), style) for text, style in row)) for row in rows)
    return call.console(call.stdout).print(Text("\n").join(lines), soft_wrap=True)


def one_line(text: str) -> str:
    return harmless(text).replace("\n", "?")


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def more(omitted: int, option: str) -> list[Row]:
    return [[(f"{omitted:,} more; add {option}", "dim")]] if omitted > 0 else []


def print_links(call: Call, outgoing: list[NoteLink], incoming: list[NoteLink], limit: int, offset: int) -> None:
    page = slice(offset, offset + limit if limit else None)
    omitted = sum(len(links[offset:]) - len(links[page]) for links in (outgoing, incoming))
    if call.wants_json:
        lists = {"links": outgoing[page], "backlinks": incoming[page]}
        as_json = {name: [link._asdict() for link in links] for name, links in lists.items()}
        return call.print_json({**as_json, "omitted": omitted})
    rows: list[Row] = [[(f"Links ({len(outgoing)})", "bold")]]
    for link in outgoing[page]:
        target = (link.target or link.written) + (f"#{link.anchor}" if link.anchor else "")
        rows.append([(f"  {link.line}: ", "dim"), (target, "cyan"), ("" if link.target else " (no such file)", "red")])
    rows.append([(f"Backlinks ({len(incoming)})", "bold")])
    rows += ([(f"  {link.source}:{link.line}", "cyan")] for link in incoming[page])
    return print_rows(call, rows + more(omitted, f"--offset {offset + limit}"))


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts)


def _field(name: str, value: str) -> Row:
    return [(f"{name:<10}", "bold"), (value, "")]


def print_indexed(call: Call, status: "Status") -> None:
    if call.wants_json:
        return call.print_json(status.to_json())
    skipped = f" {len(status.skipped):,} skipped; `brain status` says why." if status.skipped else ""
    return call.print(
        f"Indexed {status.files:,} files ({status.read:,} read anew, {status.removed:,} removed), {status.symbols:,} "
        f"symbols, {status.vectors_done:,} of {status.vectors_total:,} vectors.{skipped}"
    )


def print_status(call: Call, status: "Status", limit: int) -> None:
    if call.wants_json:
        return call.print_json(status.to_json())
    dirty = f", {len(status.dirty):,} changed since" if status.dirty else ""
    model = f", {status.model}, {status.dimensions} dimensions" if status.model else ""
    rows = [
        _field("Project", status.root),
        _field("Snapshot", f"{status.commit[:12]}{dirty}" if status.commit else "no commit"),
        _field("Files", f"{status.files:,}" + (f" ({_counts(status.kinds.items())})" if status.files else "")),
        _field("Languages", _counts(status.languages.items())),
        _field("Symbols", f"{status.symbols:,}"),
        _field("Vectors", f"{status.vectors_done:,} of {status.vectors_total:,}{model}"),
    ]
    for title, entries in (("Skipped", status.skipped), ("Warnings", status.warnings)):
        if entries:
            # A thousand images must not hide the one file that failed to parse.
            causes = Counter(reason for _, reason in entries)
            listed = sorted(entries, key=lambda entry: causes[entry[1]])[: limit or None]
            rows.append(_field(title, f"{len(entries):,}"))
            rows += ([(f"  {path}", "cyan"), (f": {reason}", "")] for path, reason in listed)
            rows += more(len(entries) - len(listed), "--limit 0")
    return print_rows(call, rows)


def print_init(call: Call, report: "InitReport") -> None:
    if call.wants_json:
        return call.print_json(report._asdict())
    fields = {
        "Languages": ", ".join(report.languages),
        **{name.capitalize(): command for name, command in report.commands.items()},
        "Decisions": ", ".join(report.decision_folders),
        "Written": ", ".join(report.written),
        "Kept": ", ".join(report.kept),
    }
    return print_rows(call, [_field(name, value) for name, value in fields.items() if value])


def print_done(call: Call, as_json: object, sentence: str) -> None:
    return call.print_json(as_json) if call.wants_json else call.print(harmless(sentence))
