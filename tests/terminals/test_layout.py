"""Groups, tabs and splits."""

import json

from hypothesis import given
from hypothesis import strategies as st

from terminals.layout import Layout, Split, Tab, layout_from

NAMES, GROUPS = st.sampled_from("abcde"), st.sampled_from(["main", "other"])
CHANGES = st.one_of(
    st.tuples(st.just("place"), NAMES, GROUPS),
    st.tuples(st.just("split"), NAMES, NAMES, st.sampled_from(["right", "down"])),
    st.tuples(st.sampled_from(["remove", "focus"]), NAMES),
    st.tuples(st.just("resize"), NAMES, st.lists(st.integers(0, 1), max_size=3), st.floats(-1, 2)),
    st.tuples(st.just("move_tab"), NAMES, GROUPS, st.none() | st.integers(0, 3)),
    st.tuples(st.just("rename_group"), GROUPS, GROUPS),
)


def test_splits_nest_and_collapse():
    layout = Layout().place("a").split("a", "b", "right").split("b", "c", "down").resize("a", [1], 0.7)
    assert layout == Layout((Tab("main", Split("right", "a", Split("down", "b", "c", 0.7))),), "c")
    assert layout.remove("c") == Layout((Tab("main", Split("right", "a", "b")),), "a")
    assert (layout.tabs[0].label, layout.retitle("b", "work").tabs[0].label) == ("a | b | c", "work")


def test_tabs_move_within_and_between_groups():
    layout = Layout().place("a").place("b").place("c", "other").move_tab("b", "main", 0).move_tab("a", "other")
    assert {group: [tab.pane for tab in tabs] for group, tabs in layout.groups.items()} == {
        "main": ["b"],
        "other": ["c", "a"],
    }


@given(st.lists(CHANGES, max_size=20), st.lists(NAMES, unique=True))
def test_no_change_loses_or_repeats_a_terminal(changes, names):
    layout, expected = Layout(), set()
    for change, *arguments in changes:
        if change == "place" or (change == "split" and arguments[0] in expected):
            expected.add(arguments[change == "split"])
        elif change == "remove":
            expected.discard(arguments[0])
        layout = getattr(layout, change)(*arguments)
        assert sorted(name for tab in layout.tabs for name in tab.terminals) == sorted(expected)
        assert layout.focused in (expected or [None])
    assert layout_from(json.loads(json.dumps(layout.to_json()))) == layout
    assert sorted(name for tab in layout.showing(names).tabs for name in tab.terminals) == sorted(names)
