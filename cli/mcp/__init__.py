"""Brain as an MCP server.

A client calls `search` with `{"query": "login", "limit": 3}`. `tools` turns that into the words
`search --limit=3 -- login`, `session` runs them as the command line would, with the index kept open between calls, and
`serving` hands back what was printed. So policy, budgets and receipts are those of the command. `lifetime` ends the
process, and all that it started, when the client goes.
"""
