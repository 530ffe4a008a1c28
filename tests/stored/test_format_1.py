"""`format-1/` is what version 0.1 stored. Every later version must open it whole, so never edit it: add a folder."""

import json
import shutil
from pathlib import Path

import pytest

from brain.ledger import ledger
from cli.app import run
from cli.call import Call
from cli.streams import Streams

STORED = Path(__file__).with_name("format-1")
CLONE = "72db688238e512cf"


@pytest.fixture
def ask(repo, monkeypatch, capfd):
    """Runs a command in the clone that wrote the files. A copy would be another, in which no grant counts."""
    shutil.copytree(STORED / "vault", repo.root / "docs")
    shutil.copytree(STORED / "settings", repo.root / ".brain", ignore=shutil.ignore_patterns("*.local.*"))
    repo.write({"billing.py": "def refund(invoice):\n    return -invoice.total\n"}).commit()
    shutil.copytree(STORED / "ledger", repo.root / ".brain/state/ledger")
    (repo.root / ".brain/state/ledger/.git").mkdir()  # git cannot store this mark
    shutil.copy(STORED / "settings/policy.local.json", repo.root / ".brain/state")
    monkeypatch.setattr(ledger, "clone_id", lambda home: CLONE)

    def answer(*words):
        run(Call([*words, "--json"], str(repo.root), repo.env | {"BRAIN_HMAC_KEY": "key-of-the-fixture"}, Streams()))
        return json.loads(capfd.readouterr().out)

    return answer


def fields(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_the_ledger(ask):
    assert fields([ask("audit", "verify")], "ok", "chains", "receipts", "signed") == [(True, 3, 36, 36)]
    assert fields(ask("task", "list")["tasks"], "id", "title", "status", "priority", "blocker") == [
        ("tell", "Mail the buyer", "open", 1, "Which language?"),
        ("old", "Old idea", "completed", 2, None),
        ("part", "Refund a part", "completed", 2, None),
    ]
    part = ask("task", "show", "part")["task"]
    assert [link["kind"] for link in part["links"]] == ["spec", "requirement", "decision", "code"]
    assert fields(part["notes"], "actor", "text") == [("codex", "退款 works")]
    assert fields(part["evidence"]["runs"], "command", "exit") == [("true", 0)]
    assert ask("task", "show", "old")["task"]["evidence"]["waiver"] == "Not needed"
    assert ask("task", "show", "tell")["task"]["depends_on"] == ["part"]
    assert fields(ask("council", "show", "c-4fc5da14")["council"]["proposals"], "title") == [("Euro",)]
    assert fields(ask("grant", "list")["grants"], "subject", "operation", "status") == [("codex", "push", "active")]
    assert fields(ask("assign")["assignments"], "session", "id") == [("s2", "brain-review")]
    assert fields(ask("flow", "list")["runs"], "flow", "step") == [("mend", "fix")]


def test_the_ledger_takes_new_receipts(ask):
    ask("task", "note", "tell", "Spanish", "--unblock")
    assert fields(ask("task", "ready")["tasks"], "id") == [("tell",)]
    assert ask("audit", "verify")["ok"]


def test_the_vault(ask, repo):
    decisions = ask("decision", "list")["decisions"]
    assert fields(decisions, "id", "status", "date") == [
        ("ADR-0001", "superseded", "2027-01-04"),
        ("ADR-0002", "accepted", "2027-01-04"),
    ]
    assert fields(ask("decision", "show", "2")["evidence"], "locator", "state") == [("billing.py::refund", "unchanged")]
    assert fields(ask("facts", "--all")["facts"], "text", "about", "valid_until") == [
        ("Refunds take 3 días", ["billing.py::refund"], None),
        ("Refunds take a week", [], "2027-01-04T16:00:52.273Z"),
    ]
    specs = ask("sdd", "list")["specs"]
    assert fields(specs, "id", "level", "phase") == [("ledger", "full", "brief"), ("refunds", "lite", "execution")]
    assert all(ask("sdd", "inspect", spec["id"])["ok"] for spec in specs)
    assert fields([ask("campaign", "show", "move-billing")["campaign"]["continuation"]], "phase", "next") == [
        ("Write", "Port refunds")
    ]
    assert not repo.git("status", "--porcelain", "docs")


def test_a_confirmation_still_knows_its_code(ask, repo):
    shutil.rmtree(repo.root / ".git")  # so that it is the only witness
    assert ask("drift")["findings"] == []
    repo.write({"billing.py": "def refund(invoice):\n    return 0\n"})
    assert fields(ask("drift")["findings"], "kind", "symbol") == [("changed", "refund")]


def test_the_settings(ask, repo):
    assert (repo.project().settings.vault, *repo.project().settings.decision_folders) == ("docs", "docs/decisions")
    repo.write({f"m{n}.py": f"def refund_{n}():\n" + "    refund()\n" * 40 for n in range(20)})
    assert 500 < ask("context", "refund")["tokens"] <= 700
    for option, subject in (
        ("--command", "alembic upgrade head"),
        ("--read", "payroll/a"),
        ("--write", "uv.lock"),
        ("--write", "notes.txt"),
    ):
        assert ask("guard", "check", option, subject)["decision"] != "allow"
