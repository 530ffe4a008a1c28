def test_drift_is_a_gate_that_a_confirmation_opens(repo):
    note = b"\xef\xbb\xbf---\r\nid: 0042 # keep\r\n---\r\n`auth.py::login` allows three tries.\r\n"
    repo.write({"auth.py": "def login():\n    return 3\n", "specs/auth.md": note}).commit()
    assert repo.brain("drift").stdout == "No drift. Notes that cite code: 1.\n"
    repo.write({"auth.py": "def login():\n    return 5\n"})
    [finding] = repo.json("drift", code=1)["findings"]
    assert [finding[key] for key in ("note", "path", "symbol")] == ["specs/auth.md", "auth.py", "login"]
    assert "Touches specs/auth.md" in repo.brain("drift", "--diff", "HEAD", code=1).stdout

    assert repo.json("drift", "confirm", "specs/auth.md") == {"confirmed": ["specs/auth.md"]}
    lines = (repo.root / "specs/auth.md").read_bytes().splitlines(keepends=True)
    assert lines.pop(2).startswith(b"confirmed: ")
    assert b"".join(lines) == note
    assert repo.json("drift")["findings"] == []
    assert "drift.confirmed" in repo.brain("audit", "list").stdout


def test_bad_input_is_refused(shop):
    assert "no single revision" in shop.brain("drift", "--diff", "nope", code=1).stderr
    assert "no Markdown note" in shop.brain("drift", "confirm", "shop/auth.py", code=1).stderr
    assert "nothing is named" in shop.brain("drift", "confirm", "Login", "nope", code=1).stderr
    assert shop.git("status", "--short") == ""
