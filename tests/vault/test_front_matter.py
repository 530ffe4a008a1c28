import pytest

from vault.front_matter import read_front_matter

BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


def test_values_stay_as_written() -> None:
    text = "---\nID: 0042 # keep\ndue: 2027-03-01\nok: no\nnone: ~\nall: &x [a, {k: b}]\nsame: *x\n---\nBody"
    front_matter = read_front_matter(text)
    assert front_matter.texts("id", "due", "ok", "none", "same") == ["0042", "2027-03-01", "no", "a", "b"]
    assert (front_matter.last_line, front_matter.warning) == (8, "")


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        pytest.param("id: 1\ntitle: Plan: phase two\n", "line 3: ", id="colon"),
        pytest.param("a: " + "[" * 100 + "\n", "deeper than 32", id="deep"),
        pytest.param(BOMB, "aliases repeat", id="bomb"),
        pytest.param("a: b\n" * 50_000, "longer than", id="long"),
        pytest.param("a: \x01\n", "control character", id="control"),
    ],
)
def test_bad_front_matter_is_a_warning(block: str, cause: str) -> None:
    front_matter = read_front_matter(f"---\n{block}---\nBody")
    assert cause in front_matter.warning
    assert not front_matter.properties


def test_a_missing_closing_line_is_named() -> None:
    assert "no closing ---" in read_front_matter("---\ntitle: Plan\n\n# Plan\n").warning


def test_prose_between_rules_is_not_front_matter() -> None:
    assert read_front_matter("---\n\n# Slide\n\nHello\n\n---\n") == ({}, 0, "")
