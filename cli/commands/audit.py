"""`audit list`, `audit verify` and `audit prune`."""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from brain.context.formats import compact_json
from brain.ledger import Ledger, Receipt
from brain.policy.screen import screen_for
from brain.settings.root import find_root
from cli import views
from cli.call import Call
from cli.options import Json, Limit, Offset, call_of
from cli.views import counted, one_line

DATA_WIDTH = 120
SIGNATURES = {"signed": "signed", "unsigned": "unsigned", "unchecked": "signed but unchecked (set BRAIN_HMAC_KEY)"}

group = typer.Typer(help="The ledger: who did what, and whether its record is whole.", no_args_is_help=True)


def _option(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning, show_default=False)


@group.command("list")
def list_(
    context: typer.Context,
    actor: Annotated[str | None, _option("NAME", "Only this actor's.")] = None,
    task: Annotated[str | None, _option("ID", "Only this task's.")] = None,
    session: Annotated[str | None, _option("ID", "Only this agent session's.")] = None,
    action: Annotated[str | None, _option("NAME", "Only this action; `a` covers `a.b`.")] = None,
    since: Annotated[str | None, _option("TIME", "From this date or time (UTC), or age such as 2h.")] = None,
    until: Annotated[str | None, _option("TIME", "Up to and including this one.")] = None,
    limit: Limit = 20,
    offset: Offset = 0,
    _json: Json = False,
) -> None:
    """Receipts, newest first."""
    from brain.ledger.listing import Filter, as_bound, list_receipts
    from brain.moments import read_moment

    call, now = call_of(context), datetime.now(UTC)
    times = since and as_bound(read_moment(since, now)), until and as_bound(read_moment(until, now, day_ends=True))
    page = list_receipts(_ledger(call).chains(), Filter(actor, task, session, action, *times), limit, offset)
    screen = screen_for(find_root(Path(call.folder), call.env), call.env)
    page = page._replace(receipts=[receipt._replace(data=screen.json(receipt.data)) for receipt in page.receipts])
    if call.wants_json:
        return call.print_json(page._asdict() | {"receipts": [receipt._asdict() for receipt in page.receipts]})
    rows = [_row(receipt) for receipt in page.receipts]
    if page.omitted:
        over = "" if page.omitted_is_exact else "over "
        rows.append([(f"{over}{page.omitted:,} more; add --offset {offset + limit}", "dim")])
    return views.print_rows(call, rows or [[("No receipts.", "dim")]])


@group.command()
def verify(context: typer.Context, limit: Limit = 20, _json: Json = False) -> None:
    """Look for edited, removed and reordered receipts. Exits 1 if there are any."""
    from brain.ledger.verifying import verify_chain

    call = call_of(context)
    ledger = _ledger(call)
    reports = [verify_chain(files, ledger.key) for files in ledger.chains()]
    faults = [fault for report in reports for fault in report.faults]
    signatures = sum((report.signatures for report in reports), Counter[str]())
    shown, omitted = faults[: limit or None], len(faults[limit:]) if limit else 0
    if call.wants_json:
        counts = {"chains": len(reports), "receipts": signatures.total(), **{k: signatures[k] for k in SIGNATURES}}
        call.print_json({"ok": not faults, **counts, "faults": [f._asdict() for f in shown], "omitted": omitted})
    else:
        rows: list[views.Row] = [
            [(f"{file}:{line}" if line else file, "cyan"), (f" {kind}: ", "red"), (one_line(message), "")]
            for kind, file, line, message in shown
        ]
        verdict = f"{counted(len(faults), 'fault')} in {ledger.home.folder}." if faults else "No faults."
        kinds = ", ".join(f"{signatures[kind]:,} {words}" for kind, words in SIGNATURES.items() if signatures[kind])
        totals = f" {counted(signatures.total(), 'receipt')} in {counted(len(reports), 'chain')}"
        summary = [(verdict, "bold red" if faults else "bold green"), (f"{totals}{kinds and ': '}{kinds}.", "")]
        views.print_rows(call, [*rows, *views.more(omitted, "--limit 0"), summary])
    raise typer.Exit(1 if faults else 0)


@group.command()
def prune(context: typer.Context, _json: Json = False) -> None:
    """Empty the log of pulls, which needs a person. Shared and private receipts are never removed."""
    call = call_of(context)
    call.require_person("pruning the log")
    freed = _ledger(call).prune()
    views.print_done(call, {"freed_bytes": freed}, f"Pruned {freed:,} bytes from the log.")


def _ledger(call: Call) -> Ledger:
    return Ledger(find_root(Path(call.folder), call.env), call.env)


def _row(receipt: Receipt) -> views.Row:
    lineage = "".join(f" {field}={value}" for field, value in receipt.lineage.items() if value)
    data = compact_json(receipt.data)
    pieces = [
        (f"{receipt.time[:19]}Z ", "dim"),
        (receipt.actor, "cyan"),
        (f" {receipt.action}", "bold"),
        (lineage, "yellow"),
        (f" {data[:DATA_WIDTH]}{'…' * (len(data) > DATA_WIDTH)}", ""),
    ]
    return [(one_line(text), style) for text, style in pieces]
