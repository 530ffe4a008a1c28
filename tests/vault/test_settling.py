import random

from vault.decisions import Decision, DecisionRecord, Reference, settle
from vault.decisions.reading import read_decision
from vault.note import parse_note


def settled(files: dict[str, str]) -> dict[str, Decision]:
    records = [read_decision(parse_note(path, text)) for path, text in files.items()]
    return {decision.path: decision for decision in settle([record for record in records if record])}


def test_an_accepted_record_supersedes_one_that_does_not_say_so() -> None:
    old, other, new = settled(
        {
            "adr/0001-sqlite.md": "Status: accepted",
            "adr/0002-jwt.md": "Status: accepted",
            "adr/0003-postgres.md": "Status: accepted\nSupersedes: ADR-1\nAmends: ADR-2",
        }
    ).values()
    assert (old.status, old.superseded_by) == ("superseded", (new.path,))
    assert (other.status, other.amended_by) == ("accepted", (new.path,))
    assert new.supersedes == (old.path,)


def test_a_proposal_supersedes_nothing_yet() -> None:
    old, new = settled(
        {
            "adr/0001-a.md": "Status: accepted\nSuperseded by: ADR-2",
            "adr/0002-b.md": "Status: proposed\nSupersedes: ADR-1",
        }
    ).values()
    assert (old.status, old.superseded_by, new.supersedes) == ("accepted", (), ())


def test_a_number_used_twice_is_reported_and_not_guessed() -> None:
    files = dict.fromkeys(["0003-a.md", "0003-b.md", "20270101-x.md", "20270202-y.md"], "Status: accepted")
    files["0005-c.md"] = "Status: accepted\nSupersedes: 0003"
    decisions = settled({f"adr/{name}": text for name, text in files.items()})
    assert len({decision.id for decision in decisions.values()}) == 5
    assert {decision.status for decision in decisions.values()} == {"accepted"}
    assert "ambiguous: it may be adr/0003-a.md or adr/0003-b.md" in decisions["adr/0005-c.md"].warnings[0]


def test_a_number_means_a_record_of_the_same_collection() -> None:
    decisions = settled(
        {
            "api/adr/0001-a.md": "Status: accepted",
            "api/adr/0002-b.md": "Status: accepted",
            "web/adr/0001-a.md": "Status: accepted",
            "web/adr/ui/0003-c.md": "Status: accepted\nSupersedes: ADR-1, ADR-2",
        }
    )
    assert [path for path, found in decisions.items() if found.superseded_by] == ["web/adr/0001-a.md"]
    assert "names no record" in decisions["web/adr/ui/0003-c.md"].warnings[0]


def test_records_are_found_by_link_by_title_and_after_a_rename() -> None:
    *old, new = settled(
        {
            "api/adr/0001-a.md": "Status: accepted",
            "web/adr/0002-renamed.md": "Status: accepted",
            "web/adr/mysql.md": "# Use MySQL\nStatus: accepted",
            "web/adr/0004-d.md": "---\nstatus: accepted\nsupersedes:\n- ../../api/adr/0001-a.md\n"
            "- '[[0002-b]]'\n- [[Use MySQL]]\n---",
        }
    ).values()
    assert new.supersedes == tuple(decision.path for decision in old)


def test_records_that_supersede_each_other_both_stand() -> None:
    decisions = settled(
        {"adr/1-a.md": "Status: accepted\nSupersedes: 2", "adr/2-b.md": "Status: accepted\nSupersedes: 1"}
    )
    assert [(found.status, len(found.warnings)) for found in decisions.values()] == [("accepted", 1)] * 2


def test_order_does_not_matter_and_every_chain_ends() -> None:
    chance = random.Random(1)
    for _ in range(100):
        records = [
            DecisionRecord(
                f"adr/{number}.md",
                f"ADR-{number}",
                "",
                "adr",
                chance.choice(["accepted", "proposed", "superseded", None]),
                references=(Reference(chance.choice(["supersedes", "superseded_by"]), id=str(chance.randrange(8))),),
                aliases=(f"ADR-{number}",),
            )
            for number in range(7)
        ]
        decisions = {decision.path: decision for decision in settle(records)}
        assert set(settle(chance.sample(records, 7))) == set(decisions.values())
        reached = set(decisions)
        for _ in records:
            reached = {new for old in reached for new in decisions[old].superseded_by}
        assert not reached
