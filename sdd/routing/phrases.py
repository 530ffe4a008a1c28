"""The requests that need no judgment. A phrase counts only if it is the whole request."""

from unicodedata import normalize

# Each only reads.
COMMANDS = (
    "status, doctor, prime, catalog, inbox, drift, facts, policy, decision list, graph map, graph cycles, task list, "
    "task ready, sdd list, flow list, campaign show, council show, audit list, audit verify"
).split(", ")

_DECLARED = {
    "test": "test, tests, run test, run tests, run the tests",
    "build": "build, run build, run the build",
    "typecheck": "typecheck, type check, type-check, run typecheck, run the typecheck, check types",
}
DECLARED = {phrase: name for name, phrases in _DECLARED.items() for phrase in phrases.split(", ")}
CONTINUING = "continue, resume, keep going, go on, carry on, next, what next, what's next, what is next".split(", ")


def normalised(request: str) -> str:
    """Letter case, spacing, a closing mark and a leading `brain` make no difference."""
    words = normalize("NFKC", request).replace("\ufeff", "").replace("’", "'").casefold().split()
    return " ".join(words).rstrip(".!? ").removeprefix("brain ")
