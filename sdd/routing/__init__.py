"""Routes a request to the cheapest level that fits: a command, a skill, a flow, a campaign or a fleet.

"Run the tests." is one of the `phrases`, whole, so `router` gives the project's test command (tier 0). "continue"
gives the active work (tier 1). "run the tests less often" is neither: `candidates` finds the skills and flows that
are near it in words or meaning (tier 2), and `brief` puts all of them, with a rubric, to the agent that asked (tier 3).
Only its `--route` selects one.
"""
