"""Decision records, in the dialects that people write them in.

Take two files in `docs/adr/`. `0003-use-mysql.md` says `Status: Accepted`. `0007-use-postgres.md` has a
`## Status` section with `**Approved** ✅` and `Supercedes ADR-3`.

`reading` looks at one file at a time. `names` tells it that the path is a record's and that its id is
`ADR-0007`. `fields` finds the labelled values wherever the dialect puts them, and `status`, `dates` and
`references` make sense of each: the record is accepted, and claims to supersede number 3.

`settle` then joins the records. It looks for number 3 in the same collection, sees that the claim comes from
an accepted record, and so reports `0003-use-mysql.md` as superseded, although that file never says so.

Only `reading` needs a parsed note, so it is not imported here.
"""

from vault.decisions.names import is_decision_folder, is_rst_record
from vault.decisions.records import Decision, DecisionRecord, Reference, Status
from vault.decisions.settling import settle

__all__ = [
    "Decision",
    "DecisionRecord",
    "Reference",
    "Status",
    "is_decision_folder",
    "is_rst_record",
    "settle",
]
