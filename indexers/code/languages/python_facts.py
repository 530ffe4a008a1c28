"""How Python's syntax maps to facts: expressions, `self`, decorators, `__all__` and pytest's fixtures."""

import re

from tree_sitter import Node

from brain.graph import facts
from brain.graph.facts import CALL, ELEMENT, FIXTURE, INSTANCE, LITERAL, MEMBER, TUPLE, UNKNOWN
from indexers.code.facts import shapes
from indexers.code.facts.declarations import Declarations
from indexers.code.facts.dialect import Dialect
from indexers.code.facts.reader import Reader, split_path
from indexers.code.facts.scopes import Binding, Scope

_DECORATOR = re.compile(r"@ *([\w.]+)")
_FIXTURE_NAME = re.compile(r"""\bname *= *["'](\w+)["']""")
_QUOTED = re.compile(r"""["']([\w.]+)["']""")
_TYPE_IN_STRING = re.compile(rb"""(?:^["']|\|) *(?:(?:\w+\.)?Optional\[)?([\w.]+)""")
_PROPERTIES = frozenset({"property", "cached_property", "abstractproperty", "classproperty", "hybrid_property"})
_CLASS_FIRST = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_SAME_ELEMENTS = frozenset({b"list", b"set", b"sorted", b"reversed", b"tuple", b"iter", b"frozenset"})
_COPIES = frozenset({b"copy.copy", b"copy.deepcopy", b"deepcopy", b"dataclasses.replace"})
_CASTS = frozenset({b"cast", b"t.cast", b"typing.cast"})
_READ_APART = _SAME_ELEMENTS | _COPIES | _CASTS | {b"super", b"type", b"enumerate", b"next"}


def _call(reader: Reader, node: Node) -> int:
    callee = node.child_by_field_name("function")
    assert callee
    start, end = callee.byte_range
    name = reader.syntax.source[start : min(end, start + 20)]
    if name not in _READ_APART:
        return reader.wrap(CALL, reader.value(callee), None)
    arguments = node.child_by_field_name("arguments")
    first = reader.value(shapes.child(arguments, 0)) if arguments and arguments.type == "argument_list" else UNKNOWN
    if name == b"super":
        return reader.wrap(facts.SUPER, first or _own_class(reader, start))
    if name in _CASTS:
        return reader.wrap(INSTANCE, first)
    if name in _COPIES:
        return first
    if name == b"type":
        return _class_of(reader, first)
    element = reader.wrap(ELEMENT, first, 0)
    if name == b"enumerate":
        return reader.add(LITERAL, "list", reader.add(LITERAL, TUPLE, reader.add(LITERAL, "int"), element))
    return element if name == b"next" else reader.add(LITERAL, "list", element)


def _own_class(reader: Reader, offset: int) -> int:
    scope = reader.scopes.at(offset).enclosing(lambda one: one.is_type)
    return reader.type_of(scope) if scope else UNKNOWN


def _class_of(reader: Reader, value: int) -> int:
    expression = reader.expressions[value]
    return expression[1] if expression[0] == INSTANCE else UNKNOWN


_member = shapes.member("object", "attribute")


def _attribute(reader: Reader, node: Node) -> int:
    value = _member(reader, node)
    expression = reader.expressions[value]
    if value and expression[2] == "__class__":
        return _class_of(reader, expression[1])
    return _own_class(reader, node.start_byte) if value and expression[2] == "Self" else value


def _subscript(reader: Reader, node: Node) -> int:
    """An element, or a generic type where the grammar takes a type for an expression."""
    owner, *keys = shapes.children(node)
    value = reader.value(owner)
    if not value or not keys or keys[0].type == "slice":
        return value
    last_name = reader.syntax.source[max(owner.start_byte, owner.end_byte - 60) : owner.end_byte].rpartition(b".")[2]
    if last_name.istitle() or re.fullmatch(rb"_?[A-Z]\w*[a-z]\w*|list|dict|set|tuple|type", last_name):
        return reader.add(facts.GENERIC, value, *(_type(reader, key) for key in keys))
    if keys[0].type == "integer" and (digits := reader.text(keys[0])).isdecimal() and len(digits) < 3:
        return reader.add(facts.PART, value, int(digits))
    return reader.add(ELEMENT, value, -1)


def _type(reader: Reader, node: Node) -> int:
    if node.type == "type":
        node = node.named_children[0]
    if node.type == "string":
        names = _TYPE_IN_STRING.findall(reader.syntax.source[node.start_byte : node.end_byte][:300])
        paths = [path for name in names if name != b"None" and (path := split_path(name))]
        return reader.either(reader.path(path, node.start_byte) for path in paths)
    if node.type == "binary_operator":
        return reader.either([reader.value(side) for side in shapes.children(node)])
    return (
        _own_class(reader, node.start_byte)
        if node.type == "identifier" and reader.text(node) == "Self"
        else reader.value(node)
    )


def _operation(reader: Reader, node: Node) -> int:
    operator, left = node.child_by_field_name("operator"), node.child_by_field_name("left")
    if operator and operator.type == "|":
        return reader.either([reader.value(left), reader.value(node.child_by_field_name("right"))])
    return reader.value(left) if left and left.type == "string" else UNKNOWN


def _comprehension(reader: Reader, node: Node) -> int:
    return reader.add(LITERAL, "list", reader.value(node.child_by_field_name("body")))


def _decorators(reader: Reader, function: Scope) -> list[str]:
    """The last name of each decorator above a definition."""
    syntax = reader.syntax
    found, line = [], syntax.line(function.start) - 1
    while node := syntax.leading.get(line) or syntax.comments.get(line):
        if line in syntax.leading and (name := _DECORATOR.match(reader.text(node))):
            found.append(name[1].rpartition(".")[2])
        line = syntax.line(node.start_byte) - 1
    return found


def _untyped_parameter(reader: Reader, node: Node) -> int:
    function = reader.scopes.at(node.start_byte)
    if not function.definition or not function.parent:
        return UNKNOWN
    in_class, decorators = function.parent.is_type, _decorators(reader, function)
    if in_class and "staticmethod" not in decorators and _is_first(reader, function, node):
        owner = reader.type_of(function.parent)
        takes_class = "classmethod" in decorators or function.own_name in _CLASS_FIRST
        return owner if takes_class else reader.add(INSTANCE, owner)
    if FIXTURE not in decorators and not function.own_name.startswith("test"):
        return UNKNOWN
    name = reader.text(node)
    if "parametrize" in decorators and re.search(rf"""["', ]{name}["', ]""", _above(reader, function)):
        return UNKNOWN
    if name == function.own_name:  # a fixture that overrides another and asks for it
        asker = reader.add(facts.SYMBOL, function.position)
    else:
        asker = reader.type_of(function.parent) if in_class else UNKNOWN
    return reader.add(CALL, reader.add(facts.SPECIAL, name, asker), None)


def _is_first(reader: Reader, function: Scope, parameter: Node) -> bool:
    assert function.definition
    before = reader.syntax.source[function.definition.match["name"][0].end_byte : parameter.start_byte]
    return before == b"(" or b"," not in re.sub(rb"#.*|\[.*\]\(", b"", before[:1000])


def _above(reader: Reader, function: Scope) -> str:
    """The text of a definition's decorators."""
    syntax, line = reader.syntax, reader.syntax.line(function.start)
    start = function.start
    while node := syntax.leading.get(line - 1) or syntax.comments.get(line - 1):
        start, line = node.start_byte, syntax.line(node.start_byte)
    return syntax.source[start : function.start].decode()


def _bind(declarations: Declarations) -> None:
    reader, syntax = declarations.reader, declarations.syntax
    for node in syntax.nodes("package_import"):  # `import a.b` binds `a`
        name = "".join(reader.text(node).split())
        top = name.partition(".")[0]
        declarations.add_import(node, "", declarations.imported, name)
        declarations.bind(node.named_children[0], Binding(node.end_byte, declarations.imported, (top,)))
    for node in syntax.nodes("entered"):
        target = node.child_by_field_name("alias")
        if target and target.named_child_count:
            declarations.bind(target.named_children[0], Binding(node.end_byte, _enter, (reader, node)))


def _enter(reader: Reader, node: Node) -> int:
    manager = reader.value(node.named_children[0])
    is_async = (
        reader.syntax.source[reader.syntax.line_starts[reader.syntax.line(node.start_byte) - 1] : node.start_byte]
        .lstrip()
        .startswith(b"async ")
    )
    return reader.wrap(CALL, reader.wrap(MEMBER, manager, "__aenter__" if is_async else "__enter__"), None)


def _finish(declarations: Declarations) -> None:
    for scope in declarations.scopes.defined:
        if declarations.syntax.leading and (decorators := _decorators(declarations.reader, scope)):
            _apply_decorators(declarations, scope, decorators)
        if scope.own_name.startswith("test") or declarations.interface.marks.get(scope.position) == FIXTURE:
            _mention_fixtures(declarations, scope)
    plugins = _strings_in(declarations, "pytest_plugins") or ()
    declarations.interface.reexports.extend(map(declarations.imported, plugins))
    declarations.interface = declarations.interface._replace(public=_strings_in(declarations, "__all__"))


def _apply_decorators(declarations: Declarations, scope: Scope, decorators: list[str]) -> None:
    reader, interface, position = declarations.reader, declarations.interface, scope.position
    assert scope.parent
    siblings = interface.types[scope.parent.position][2] if scope.parent.is_type else interface.names
    if not _PROPERTIES.isdisjoint(decorators):
        interface.marks[position] = facts.PROPERTY
        siblings[scope.own_name] = reader.add(facts.SYMBOL, position)  # not its setter, which comes later
    if FIXTURE in decorators:
        interface.marks[position] = FIXTURE
        result = reader.expressions[interface.results.get(position, UNKNOWN)]
        if position in declarations.yielding and result[0]:
            interface.results[position] = reader.add(ELEMENT, interface.results[position], 0)
        if renamed := _FIXTURE_NAME.search(_above(reader, scope)):
            siblings[renamed[1]] = reader.add(facts.SYMBOL, position)


def _mention_fixtures(declarations: Declarations, function: Scope) -> None:
    reader = declarations.reader
    for name, (binding, *_) in function.bindings.items():
        if binding.read is _untyped_parameter and name != "self":
            value = reader.expressions[reader.bound([binding])]
            if value[0] == CALL:
                declarations.mentions.append((binding.ready - 1, function.position, value[1]))


def _strings_in(declarations: Declarations, variable: str) -> list[str] | None:
    """What a module's list of names holds, or None unless every part of it is written out."""
    reader = declarations.reader
    nodes = [one.arguments[0] for one in declarations.scopes.file.bindings.get(variable, ()) if not one.declared]
    extensions = declarations.syntax.matches["extended"]
    nodes += [match["value"][0] for match in extensions if reader.text(match["extended"][0]) == variable]
    if not nodes or f"{variable}.".encode() in declarations.syntax.source:
        return None
    if not all(isinstance(node, Node) and node.type in ("list", "tuple", "string") for node in nodes):
        return None
    texts = [reader.text(node) for node in nodes]
    return None if any("*" in text for text in texts) else _QUOTED.findall("".join(texts))


_LITERALS = "string concatenated_string integer float true false dictionary dictionary_comprehension set"

DIALECT = Dialect(
    rules="python",
    shapes={
        "identifier": shapes.name,
        "attribute": _attribute,
        "call": _call,
        "subscript": _subscript,
        "type": _type,
        "generic_type": shapes.generic(0, 1),
        "member_type": shapes.member(0, 1),
        "union_type": shapes.either(),
        "binary_operator": _operation,
        "boolean_operator": shapes.either("left", "right"),
        "conditional_expression": shapes.either(0, 2),
        "assignment": shapes.inner("right"),
        "named_expression": shapes.inner("value"),
        **dict.fromkeys(("parenthesized_expression", "await"), shapes.inner()),
        **dict.fromkeys(("tuple", "list", "expression_list"), shapes.sequence),
        **dict.fromkeys(("list_comprehension", "set_comprehension", "generator_expression"), _comprehension),
        **dict.fromkeys(_LITERALS.split(), shapes.literal("")),
    },
    patterns=frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"}),
    constructor="__init__",
    members_seen_by="body",
    hoists=False,
    untyped_parameter=_untyped_parameter,
    bind=_bind,
    finish=_finish,
)
