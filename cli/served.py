"""The commands that a server runs. One that edits the user's files, starts a program, prompts or downloads is not."""

_READS = """
    context, search, why, show, links, catalog, status, graph, drift, facts, audit list, audit verify,
    decision graph, decision list, decision show, plan assess, sdd inspect, sdd list, task show, task list, task ready,
    campaign show, flow list, flow show, council show, inbox, resume, policy, grant list, guard check, hook, do
"""
_LEDGER_WRITES = """
    assign, prime, pull, task create, task claim, task release, task link, task note, task edit, task complete,
    council open, council propose, council critique
"""

# True where it may run again if the server is lost halfway.
SERVED = {
    name.strip(): may_repeat
    for names, may_repeat in ((_READS, True), (_LEDGER_WRITES, False))
    for name in names.split(",")
}
