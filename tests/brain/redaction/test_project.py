import json
import os

import pytest

from brain.redaction.project import redactor_for
from brain.redaction.text import MARKER

VALUE = "plum47Orchard"
ENTRY = f"DB_PASSWORD={VALUE}\n"


def is_masked(repo):
    return redactor_for(repo.root, repo.env).text(f"see {VALUE}") == f"see {MARKER}"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (".env", True),
        ("apps/web/.env.local", True),
        ("services/pay/eu/config/.env", True),
        (".streamlit/secrets.toml", True),
        (".env.example", False),
        ("tests/.env", False),
        ("node_modules/x/.env", False),
    ],
)
def test_where_secret_files_are_looked_for(repo, path, expected):
    assert is_masked(repo.write({path: ENTRY, ".gitignore": "*"})) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_file_as_windows_saves_it(repo, encoding):
    assert is_masked(repo.write({".env": f"{ENTRY}# café\n".replace("\n", "\r\n").encode(encoding)}))


def test_changes_are_seen_at_once(repo):
    assert not is_masked(repo.write({"api/app.py": ""}))
    assert is_masked(repo.write({"api/.env": ENTRY}))
    assert not is_masked(repo.write({"api/.env": ENTRY.replace("47", "48")}))


@pytest.mark.parametrize("redact", [{"literals": [VALUE]}, {"files": [".deploy/eu/*.vars"]}])
def test_policy_names_more(repo, redact):
    assert not is_masked(repo.write({".deploy/eu/db.vars": ENTRY}))
    assert is_masked(repo.write({".brain/policy.shared.json": json.dumps({"redact": redact})}))
    assert is_masked(repo.write({".brain/policy.shared.json": "{"}))


def test_linked_worktree_shares_the_main_checkouts(repo):
    repo.commit().write({".env": ENTRY}).git("worktree", "add", "--quiet", "../other")
    assert is_masked(repo.at("../other"))


def test_no_pipe_is_opened_and_no_link_leads_out(repo):
    os.mkfifo(repo.root / ".env")
    repo.write({"../outside.env": ENTRY})
    (repo.root / ".env.local").symlink_to("../outside.env")
    assert not is_masked(repo)
