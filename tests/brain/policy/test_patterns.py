import re

from hypothesis import given
from hypothesis import strategies as st

from brain.policy.rules import matches_path

NAMES = st.text("ab", min_size=1, max_size=4)
GLOBS = st.just("**") | st.text("ab*?", min_size=1, max_size=5).filter(lambda glob: "**" not in glob)


@given(st.lists(GLOBS, max_size=4), GLOBS.filter(lambda glob: glob != "**"), st.lists(NAMES, min_size=1, max_size=5))
def test_a_pattern_fits_if_any_placing_of_its_stars_does(folders, last, names):
    plain = {"**/": "(.*/)?", "*": "[^/]*", "?": "[^/]"}
    pattern, path = "/".join([*folders, last]), "/".join(names)
    regex = re.sub(r"\*\*/|[*?]", lambda star: plain[star[0]], pattern)
    assert matches_path((f"/{pattern}",), path) == bool(re.match(f"{regex}(/|$)", path))


def test_no_pattern_hangs_the_guard():
    for stars, path in (("*a", "a" * 250), ("**a*a", "a" * 250), ("**/a/", "a/" * 250)):
        assert not matches_path((stars * 30 + "b",), path)
        assert matches_path((stars * 30 + "b",), f"{path}b")
