"""The tests that a change reaches, most direct first."""

from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname
from typing import Any, NamedTuple

from brain.explore.listing import Listing, Window
from brain.explore.naming import stem_of, tested_stem
from brain.explore.reach import Reach, Step
from brain.explore.runners import holds_tests, is_runnable, names_single_tests, selector
from brain.explore.subjects import Subject
from brain.store.edges import EdgeReader, Node, is_file_node
from brain.store.ids import source_of
from brain.store.query import Definition, Query, Source

FILES_PER_HUB = 2  # a hub leads only to the test files that are most about it
MOST_SINGLE_TESTS = 4  # more of one file are given as their class, or as the file
NAMESAKE_DISTANCE = 2  # a file named after the subject's stands no further back than this


class AffectedTest(NamedTuple):
    node: Node
    run: str  # what the test runner takes
    distance: int
    reason: str
    tests: int  # how many tests and classes of tests were reached in it
    guess: bool = False

    def to_json(self) -> dict[str, Any]:
        fields = {"run": self.run, "distance": self.distance, "reason": self.reason}
        return self.node.to_json() | fields | ({"guess": True} if self.guess else {})


class _Group(NamedTuple):
    """The tests of one file at one distance. A file that stands for all its tests has none."""

    source: Source
    distance: int
    guess: bool
    first: int  # the node whose step gives the reason; 0 where only the file's name speaks for it
    tests: list[Definition]


def find_tests(query: Query, subject: Subject, depth: int, guesses: bool, window: Window) -> Listing[AffectedTest]:
    reach = Reach(query, subject, guesses)
    groups = _grouped(query, reach, _walk(query, reach, depth))
    homes = {source.path for source in query.sources(set(map(source_of, subject.nodes))).values()}
    homes |= {node.path for node, _ in subject.changes}
    stems = set(map(stem_of, homes))
    groups += _namesakes(query, homes, {group.source.id for group in groups})
    words = {node.name.rpartition(".")[2].lower() for node in EdgeReader(query.db).nodes(subject.own).values()}

    def order(group: _Group) -> tuple[Any, ...]:
        path = group.source.path
        is_own = path in homes or tested_stem(path) in stems
        distance = group.distance + (not group.tests and group.distance > 0)  # an import alone says less than a call
        naming = (
            sum(word in test.symbol.name.lower() for word in words for test in group.tests) if len(words) == 1 else 0
        )
        distance = min(distance, NAMESAKE_DISTANCE) if is_own else distance
        return group.guess, distance, not is_own, -naming, -len(group.tests), path, group.distance

    whole_files = {source_of(node) for node in subject.own if is_file_node(node)}
    own_stems = {stem_of(source.path) for source in query.sources(whole_files).values()}
    rows = list(_rows(sorted(groups, key=order), own_stems))
    page = window.cut(rows)
    reasons = reach.reasons(first for first, _ in page if first)
    tests = [test._replace(reason=reasons.get(first, "by its name only")) for first, test in page]
    return Listing(tests, len(rows), window.offset, subject.name, reach.hidden_guesses())


def _walk(query: Query, reach: Reach, depth: int) -> list[Definition]:
    """Walk up to `depth`, and give the tests that were met."""
    reader = EdgeReader(query.db)
    tests: list[Definition] = []

    def past_hub(hub: int) -> list[int]:
        home = query.sources([source_of(hub)])[source_of(hub)]
        files = reader.calling_files(hub)
        if home.role == "test":  # a fixture's users do depend on it
            return [file.id for file in files] or [home.id]
        testing = [file for file in files if file.role == "test"]
        testing.sort(key=lambda file: (tested_stem(file.path) != stem_of(home.path), -file.calls, file.path))
        return [file.id for file in testing[:FILES_PER_HUB]]

    for distance in range(depth + 1):
        seen = 0
        while fresh := reach.at[distance][seen:]:
            seen += len(fresh)
            found = query.definitions(fresh)
            runnable = {node for node, each in found.items() if _in_test_code(each) and is_runnable(query, each)}
            tests += (found[node] for node in fresh if node in runnable)
            # Nothing is seen to call `setUp`, `__str__` or a nested function, so its holder stands for it.
            inner = (node for node, each in found.items() if node not in runnable and "." in each.symbol.name)
            unused = [node for node, users in reader.count_users(inner, at_most=1).items() if not users]
            for edge in reader.holders(unused):
                before = reach.steps[edge.target]
                further = Step(distance + 1, "holds", edge.target, edge.line, before.confidence, before.guess)
                if not is_file_node(edge.source):
                    reach.add(edge.source, before if _in_test_code(found[edge.target]) else further)
        if not reach.at[distance] and not reach.at[distance + 1]:
            break
        if distance < depth:
            reach.advance(distance, past_hub)
    reach.add_importers()
    return tests


def _in_test_code(definition: Definition) -> bool:
    return definition.source.role == "test" or definition.source.language == "rust"


def _grouped(query: Query, reach: Reach, tests: list[Definition]) -> list[_Group]:
    members: defaultdict[tuple[Source, int, bool], list[Definition]] = defaultdict(list)
    for test in sorted(tests):
        members[test.source, reach.steps[test.id].distance, reach.steps[test.id].guess].append(test)
    groups = [_Group(*key, found[0].id, found) for key, found in members.items()]
    files = {source_of(node): node for node in reach.steps if is_file_node(node)}
    for source in filter(holds_tests, query.sources(files).values()):
        step = reach.steps[files[source.id]]
        groups.append(_Group(source, step.distance, step.guess, files[source.id], []))
    return groups


def _namesakes(query: Query, homes: set[str], reached: set[int]) -> list[_Group]:
    """Test files that are named after a file and have no edge to it: they may run it through a framework."""
    stems = set(map(stem_of, homes))
    files = EdgeReader(query.db).files_named_like(stems)
    # Among many `models.py`, a `test_models.py` belongs only to the one beside it.
    shared = {stem_of(path) for _, path, role in files if role != "test" and path not in homes}
    beside = {(dirname(home), stem_of(home)) for home in homes}
    named = [
        file
        for file, path, role in files
        if role == "test" and file not in reached and (stem := tested_stem(path)) in stems
        if stem not in shared or (dirname(path), stem) in beside
    ]
    return [
        _Group(each, NAMESAKE_DISTANCE, False, 0, []) for each in query.sources(named).values() if holds_tests(each)
    ]


def _rows(groups: list[_Group], own_stems: set[str]) -> Iterator[tuple[int, AffectedTest]]:
    """A row for each test where they are few, and none for what an earlier row runs."""
    given: set[tuple[int, str | None]] = set()
    for source, distance, guess, first, tests in groups:
        names = [test.symbol.name for test in tests]
        classes = {name.partition(".")[0] for name in names}
        units: list[tuple[int, str | None, list[str]]] = [(first, None, names)]
        if names_single_tests(source) and tested_stem(source.path) not in own_stems:
            if 0 < len(tests) <= MOST_SINGLE_TESTS:
                units = [(test.id, test.symbol.name, [test.symbol.name]) for test in tests]
            elif len(classes) == 1:
                units = [(first, min(classes), names)]
        for node, name, covered in units:
            if given.isdisjoint((source.id, each) for each in (None, name, (name or "").partition(".")[0])):
                given.add((source.id, name))
                place = Node(source.path, name, "test" if name else "file", 1, source.role)
                yield node, AffectedTest(place, selector(source, name, covered), distance, "", len(covered), guess)
