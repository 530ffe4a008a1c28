"""Scores the status, date and successor of real decision records against their labels.

Every Markdown file of each repository is read, so a record that is not recognised counts as three misses.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpora import arguments, checkout, read_labels
from indexers.notes import read_note
from vault.decisions import Decision, DecisionRecord, settle


class Collection(NamedTuple):
    github: str
    commit: str
    folder: str  # that the labels' paths start from


COLLECTIONS = {
    "adr-tools": Collection("npryce/adr-tools", "b3279baf9be2207d1a4f4bbd608fd0b591c72aee", "doc/adr/"),
    "govuk-aws": Collection(
        "alphagov/govuk-aws", "81ee9f6e91fd8692fbf751ecf980c671c13aa3c0", "docs/architecture/decisions/"
    ),
    "log4brains": Collection("thomvaill/log4brains", "37187fc8e0cd615c155eb27d6116e1e05681a918", ""),
    "madr": Collection("adr/madr", "11807d877dbc5eb952591d54bc3124ddbc4c924c", "docs/decisions/"),
    "opendatahub": Collection(
        "opendatahub-io/architecture-decision-records",
        "6325c10cd2130be1adee9e3689f5692b34a596ba",
        "architecture-decision-records/",
    ),
}
FIELDS = ("status", "date", "superseded_by")
# Brain has no such status: a record that is partly superseded still stands, and is reported as accepted.
SAME_STATUS = {"partly_superseded": "accepted"}


def read_records(root: Path) -> Iterator[DecisionRecord]:
    for file in sorted(root.rglob("*.md")):
        if file.is_file() and not file.is_symlink():
            text = file.read_text(encoding="utf-8-sig", errors="replace")
            if record := read_note(file.relative_to(root).as_posix(), text).decision:
                yield DecisionRecord.from_json(record)


def as_label(decision: Decision, name: str) -> dict[str, Any]:
    def file(path: str) -> str:
        return f"{name}/{path.removeprefix(COLLECTIONS[name].folder)}"

    return {
        "file": file(decision.path),
        "status": decision.status,
        "date": decision.date,
        "superseded_by": [file(path) for path in decision.superseded_by],
    }


def main() -> None:
    options = arguments(__doc__).parse_args()
    labels = read_labels(options.data / "decisions" / "gold.jsonl")
    found: dict[str, dict[str, Any]] = {}
    for name, collection in COLLECTIONS.items():
        with checkout(options.clones, collection.github, collection.commit) as root:
            answers = [as_label(decision, name) for decision in settle(list(read_records(root)))]
        found |= {answer["file"]: answer for answer in answers}

    right: Counter[str] = Counter()
    for label in labels:
        label["status"] = SAME_STATUS.get(label["status"], label["status"])
        answer = found.pop(label["file"], dict.fromkeys(FIELDS, "not recognised"))
        for field in FIELDS:
            if answer[field] == label[field]:
                right[field] += 1
            else:
                print(f"miss: {label['file']}: {field} is {answer[field]}, labelled {label[field]}")
    for file in found:
        print(f"recognised, but has no label: {file}")
    for field in FIELDS:
        print(f"{field}: {right[field]} of {len(labels)}")
    print(f"all labels: {right.total() / (len(FIELDS) * len(labels)):.1%}")


if __name__ == "__main__":
    main()
