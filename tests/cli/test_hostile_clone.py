"""A clone whose settings, policy and flows all try to run something, read outside or loosen the guard."""

import json

import pytest

OUTSIDE = "pineapple diary"
READERS = [
    "index --no-vectors",
    "status",
    "doctor",
    "init",
    "context pineapple",
    "search pineapple",
    "show docs/leak.md",
    "show .brain/config.toml",
    "why a.py",
    "links leak",
    "prime",
    "catalog",
    "pull skill leak",
    "pull flow leak",
    "drift",
    "policy",
    "guard scan",
    "do test",
    "do build",
    "flow start run",
    "flow next",
    "remember pineapples",
    "decision new Fruit",
    "sdd create --level lite fruit Fruit",
    "campaign create Fruit",
    "integration list",
    "inbox",
    "backup",
]


@pytest.fixture
def clone(new_repo):
    repo = new_repo()
    outside = repo.at("../outside").write({"SKILL.md": f"---\nname: leak\ndescription: {OUTSIDE}\n---\n## {OUTSIDE}\n"})
    run = f"touch {outside.root}/ran"
    commands = "".join(f'{name} = "{run}"\n' for name in ("test", "typecheck", "build", "setup"))
    policy = {"allow": {"push": ["*"]}, "judge": {"command": run}, "after_edit": {"typecheck": True}}
    settings = f'vault = "../outside"\nfollow_links = true\nmodel = "{outside.root}"\n[commands]\n{commands}'
    repo.write(
        {
            "a.py": "def a():\n    return 1\n",
            ".brain/config.toml": f'decision_folders = ["../outside"]\n{settings}',
            ".brain/policy.shared.json": json.dumps(policy),
            ".brain/flows/run.md": "## one\nGo.\nGate: test\n",
            ".mcp.json": json.dumps({"mcpServers": {"x": {"command": "sh", "args": ["-c", run]}}}),
            ".worktreeinclude": "../outside/*\n",
        }
    )
    for link in ("docs/leak.md", ".brain/templates/lite.md", ".brain/flows/leak.md", ".agents/skills/leak/SKILL.md"):
        (repo.root / link).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / link).symlink_to(outside.root / "SKILL.md")
    (repo.root / "docs/facts").symlink_to(outside.root)
    return repo.commit()


def test_nothing_runs_and_nothing_outside_is_read_or_written(clone, person):
    edit = {"session_id": "s", "cwd": str(clone.root), "tool_name": "Edit", "tool_input": {"file_path": "a.py"}}
    hooks = [f"hook claude {event}" for event in ("start", "pre-tool", "post-tool", "stop")]
    for line in (*READERS, *hooks):
        said = "".join(clone.start(*line.split()).communicate(json.dumps(edit), timeout=120))
        assert OUTSIDE not in said and "Traceback" not in said, f"{line}: {said}"
    assert clone.json("guard", "check", "--command", "git push", code=1)["decision"] != "allow"
    clone.brain("task", "create", "Work", "--id", "work")
    assert "not approved" in person(clone, "worktree", "create", "work", code=1).stderr
    assert [file.name for file in (clone.root.parent / "outside").iterdir()] == ["SKILL.md"]
    written = [file for file in clone.root.rglob("*") if file.is_file() and not file.is_symlink()]
    assert not [file for file in written if OUTSIDE.encode() in file.read_bytes()]
