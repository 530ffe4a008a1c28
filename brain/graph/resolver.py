"""Gives expressions their values."""

from collections.abc import Callable

from brain.graph import facts
from brain.graph.facts import TUPLE, Expression
from brain.graph.lookup import Lookup
from brain.graph.overloads import choose_overload
from brain.graph.project import File, Project
from brain.graph.rules import Rules, rules_named
from brain.graph.values import (
    EITHER,
    FOREIGN,
    FUNCTION,
    INSTANCE,
    MODULE,
    PROPERTY,
    SOMETHING_FOREIGN,
    SUPER,
    TYPE,
    UNKNOWN,
    VARIABLE,
    Value,
    either,
    foreign,
    held,
    holding,
)
from brain.store.ids import first_id

Operand = Callable[[int], Value]


def _symbol(file: File, position: int) -> Value:
    return Value(TYPE if position in file.facts.types else FUNCTION, first_id(file.source) + position)


class Resolver:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.lookup = Lookup(project, self.evaluate)
        self._memo = project.memo

    def evaluate(self, file: File, index: int) -> Value:
        """The value of an expression of a file's interface."""
        expression = file.facts.expressions[index]
        if expression[0] == facts.SYMBOL:
            return _symbol(file, expression[1])
        if expression[0] == facts.MEMBER and file.facts.expressions[expression[1]][0] == facts.MODULE:
            # Most names are imported. Both halves of that are remembered already.
            return self.member(rules_named(file.facts.rules), self.evaluate(file, expression[1]), expression[2])
        return self._memo.get((file.source, index), UNKNOWN, self._evaluate, file, index)

    def _evaluate(self, file: File, index: int) -> Value:
        rules = rules_named(file.facts.rules)
        return self.compute(rules, file, file.facts.expressions[index], lambda one: self.evaluate(file, one))

    def compute(self, rules: Rules, file: File, expression: Expression, operand: Operand) -> Value:
        """The commonest forms come first."""
        form = expression[0]
        if form == facts.MEMBER:
            return self.member(rules, operand(expression[1]), expression[2])
        if form == facts.NAME:
            return self.lookup.name(file, expression[1])
        if form == facts.CALL:
            return self.result(rules, self.choose(operand(expression[1]), expression[2], operand))
        if form == facts.SYMBOL:
            return _symbol(file, expression[1])
        if form == facts.INSTANCE:
            return self.instance(rules, operand(expression[1]))
        if form == facts.MODULE:
            return rules.module(self.project, file, expression[1])
        return self._compute_rare(rules, file, expression, operand)

    def _compute_rare(self, rules: Rules, file: File, expression: Expression, operand: Operand) -> Value:
        match expression:
            case facts.LITERAL, name, *elements:
                return foreign(name, tuple([held(operand(one)) for one in elements]))
            case facts.EITHER, *choices:
                return either(map(operand, choices))
            case facts.ELEMENT, container, index:
                return self._element(rules, operand(container), index)
            case facts.PART, whole, index:
                return self._part(rules, operand(whole), index)
            case facts.VARIABLE, position, value:
                return holding(VARIABLE, first_id(file.source) + position, operand(value))
            case facts.SUPER, owner:
                value = held(operand(owner))
                return Value(SUPER, value.id) if value.tag is TYPE else UNKNOWN
            case facts.GENERIC, generic, *arguments:
                value = operand(generic)
                if held(value).tag is not FOREIGN:
                    return value
                return rules.generic(held(value).name, tuple([self.instance(rules, operand(a)) for a in arguments]))
            case facts.IMPLICIT, instance, name, otherwise:
                value = held(operand(instance))
                found = self.lookup.in_type(value, name) if value.tag is INSTANCE else None
                if found is None or found is SOMETHING_FOREIGN:
                    outer = operand(otherwise)
                    return outer if outer.tag else found or outer
                return self.member(rules, value, name)
            case facts.SPECIAL, name, argument:
                return rules.special(self.lookup, file, name, held(operand(argument)))
        return UNKNOWN

    def choose(self, callee: Value, arguments: tuple[int, ...] | None, operand: Operand) -> Value:
        if arguments is None:
            return callee
        return choose_overload(self.lookup, self.evaluate, callee, list(map(operand, arguments)))

    def member(self, rules: Rules, owner: Value, name: str) -> Value:
        tag = owner.tag
        if tag is INSTANCE or tag is TYPE or tag is SUPER:
            found = self.lookup.in_type(owner, name, tag is SUPER)
            if found is None:
                return SOMETHING_FOREIGN if tag is SUPER else UNKNOWN
            return self._bind(rules, found, owner) if found.tag is FUNCTION else found
        if tag is FOREIGN:
            return foreign(name, owner.parts if name in rules.container_methods else ())
        if tag is MODULE:
            return self.lookup.in_module(rules, owner, name) or UNKNOWN
        if tag is VARIABLE or tag is PROPERTY:
            return self.member(rules, owner.parts[0], name)
        if tag is EITHER:
            return either([self.member(rules, one, name) for one in owner.parts])
        return UNKNOWN

    def _bind(self, rules: Rules, method: Value, receiver: Value) -> Value:
        file, position = self.lookup.file_of(method)
        if file.facts.results.get(position) == facts.RECEIVER:
            method = Value(FUNCTION, method.id, "", (Value(INSTANCE, receiver.id),))
        if receiver.tag is not TYPE and file.facts.marks.get(position) == facts.PROPERTY:
            return holding(PROPERTY, method.id, self.result(rules, method))
        return method

    def result(self, rules: Rules, callee: Value) -> Value:
        """What calling the value gives."""
        callee = held(callee)
        tag = callee.tag
        if tag is TYPE:
            return Value(INSTANCE, callee.id)
        if tag is FUNCTION:
            if callee.parts:
                return callee.parts[0]
            file, position = self.lookup.file_of(callee)
            result = file.facts.results.get(position)
            return held(self.evaluate(file, result)) if result else UNKNOWN
        if tag is FOREIGN:
            if callee.name in rules.container_methods:
                return rules.container_methods[callee.name](callee.parts)
            return UNKNOWN if callee.name in rules.opaque else SOMETHING_FOREIGN
        if tag is EITHER:
            return either([self.result(rules, one) for one in callee.parts])
        return self._run(rules, callee, rules.call_method)

    def instance(self, rules: Rules, of: Value) -> Value:
        of = held(of)
        if of.tag is TYPE:
            return Value(INSTANCE, of.id)
        if of.tag is EITHER:
            return either([self.instance(rules, one) for one in of.parts])
        if of.tag is FOREIGN:
            return rules.instance(of)
        return of if of.tag is INSTANCE else UNKNOWN  # a wrapper type has already become an instance

    def _run(self, rules: Rules, instance: Value, method: str) -> Value:
        found = self.member(rules, instance, method) if method and instance.tag is INSTANCE else UNKNOWN
        return self.result(rules, found) if found.tag is FUNCTION else UNKNOWN

    def _element(self, rules: Rules, container: Value, index: int) -> Value:
        container = held(container)
        if container.tag is EITHER:
            return either([self._element(rules, one, index) for one in container.parts])
        if container.tag is INSTANCE:
            if index:
                return self._run(rules, container, rules.subscript_method)
            container = self._run(rules, container, rules.iterate_method)
        if container.tag is not FOREIGN or not container.parts:
            return UNKNOWN
        if container.name == TUPLE and len(container.parts) > 1:
            return UNKNOWN if index else either(container.parts)
        return container.parts[index]

    def _part(self, rules: Rules, whole: Value, index: int) -> Value:
        whole = held(whole)
        if whole.tag is EITHER:
            return either([self._part(rules, one, index) for one in whole.parts])
        if whole.tag is FOREIGN and whole.name == TUPLE and len(whole.parts) > 1:
            return whole.parts[index] if -len(whole.parts) <= index < len(whole.parts) else UNKNOWN
        return self._element(rules, whole, -1)
