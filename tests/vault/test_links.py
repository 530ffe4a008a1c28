import subprocess
import sys

import pytest

from vault.links import LinkResolver, link_key

PATHS = [
    "README.md",
    "src/auth.py",
    "src/README.md",
    "docs/README.md",
    "docs/Auth.md",
    "docs/Café.md",
    "docs/v1.2.md",
    "docs/img/flow.png",
    "docs/a/README.md",
    "docs/a/Plan.md",
    "docs/b/Plan.md",
    "docs/b/deep/Plan.md",
    "docs/q1 plan.md",
    "docs/q1_plan.md",
    "docs/🌱.md",
]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("docs/a/Plan.md", "", "docs/a/Plan.md"),
        ("docs/a/Plan.md", "auth", "docs/Auth.md"),
        ("docs/a/Plan.md", "Auth.md", "docs/Auth.md"),
        ("docs/a/Plan.md", "Cafe\u0301", "docs/Café.md"),
        ("docs/a/Plan.md", "v1.2", "docs/v1.2.md"),
        ("docs/a/Plan.md", "q1 plan", "docs/q1 plan.md"),
        ("docs/a/Plan.md", "🌱", "docs/🌱.md"),
        ("docs/a/Plan.md", "flow.png", "docs/img/flow.png"),
        ("docs/a/Plan.md", "flow", None),
        ("docs/a/Plan.md", "../b/Plan", "docs/b/Plan.md"),
        ("docs/a/Plan.md", "./Auth", None),
        ("docs/a/Plan.md", "/b/Plan", "docs/b/Plan.md"),
        ("docs/a/Plan.md", "deep/Plan", "docs/b/deep/Plan.md"),
        ("docs/a/Plan.md", "eep/Plan", None),
        ("docs/a/Plan.md", "README", "docs/README.md"),
        ("docs/a/Plan.md", "README.md", "docs/a/README.md"),
        ("docs/a/Plan.md", "../../src/auth.py", "src/auth.py"),
        ("docs/a/Plan.md", "auth.py", None),
        ("docs/b/x.md", "Plan", "docs/b/Plan.md"),
        ("docs/Auth.md", "Plan", "docs/a/Plan.md"),
        ("src/x.md", "README.md", "src/README.md"),
        ("src/x.md", "/README.md", "README.md"),
        ("README.md", "docs/Auth.md", "docs/Auth.md"),
        ("README.md", "Auth", "docs/Auth.md"),
        ("README.md", "docs/", None),
    ],
)
def test_resolves_alike_from_all_paths_and_from_those_with_the_key(
    source: str, target: str, expected: str | None
) -> None:
    same_key = [path for path in PATHS if link_key(path) == link_key(target)]
    assert LinkResolver(PATHS, "docs").resolve(source, target) == expected
    assert LinkResolver(same_key, "docs").resolve(source, target) == expected


def test_a_vault_outside_the_project_keeps_to_itself() -> None:
    resolver = LinkResolver(["Auth.md", "../notes/x/Auth.md"], "../notes")
    assert resolver.resolve("../notes/y/Plan.md", "Auth") == "../notes/x/Auth.md"
    assert resolver.resolve("README.md", "Auth") == "Auth.md"


def test_exact_case_wins_where_two_files_differ_only_in_case() -> None:
    resolver = LinkResolver(["a/Auth.md", "a/auth.md"], ".")
    assert [resolver.resolve("x.md", name) for name in ("auth", "a/Auth")] == ["a/auth.md", "a/Auth.md"]


def test_the_search_path_imports_no_parser() -> None:
    code = "import sys, vault.links, vault.decisions; print({'yaml', 'pyromark'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
