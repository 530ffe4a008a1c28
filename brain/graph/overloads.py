"""Chooses among functions of one name by the arguments of a call."""

from collections.abc import Callable, Sequence

from brain.graph.lookup import Lookup
from brain.graph.project import File
from brain.graph.values import FOREIGN, FUNCTION, INSTANCE, UNKNOWN, Value, alternatives, held

_MISFIT = -100


def choose_overload(
    lookup: Lookup, evaluate: Callable[[File, int], Value], callee: Value, arguments: Sequence[Value]
) -> Value:
    """The one function that fits best, or UNKNOWN. Of two with equal parameters the first overrides the other."""
    functions = [one for one in alternatives(callee) if one.tag is FUNCTION]
    fitting: dict[tuple[Value, ...], Value] = {}
    for function in functions:
        file, position = lookup.file_of(function)
        fewest, most, parameters = file.facts.signatures.get(position, (0, len(arguments), []))
        if fewest <= len(arguments) <= most:
            fitting.setdefault(tuple([held(evaluate(file, one)) for one in parameters]), function)
    if len(fitting) < 2:
        return next(iter(fitting.values()), UNKNOWN if functions else callee)
    scores = {
        function: sum(_fit(lookup, *pair) for pair in zip(map(held, arguments), parameters, strict=False))
        for parameters, function in fitting.items()
    }
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return best if scores[best] > scores[second] else UNKNOWN


def _fit(lookup: Lookup, argument: Value, parameter: Value) -> int:
    if argument.tag is INSTANCE and parameter.tag in (INSTANCE, FOREIGN):
        ancestors = [ancestor for ancestor, _, _ in lookup.layers(argument.id)]
        if any((one.id, one.name) == (parameter.id, parameter.name) for one in ancestors):
            return 2 if argument == parameter else 1
        return _MISFIT if parameter.tag is INSTANCE else -1
    if argument.tag is FOREIGN and argument.name:
        if parameter.tag is FOREIGN:
            return 2 if argument.name == parameter.name else -1
        return _MISFIT if parameter.tag is INSTANCE else 0
    return 0
