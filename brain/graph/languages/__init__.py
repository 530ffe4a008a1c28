"""The module rules of each language. `brain.graph` says how to add one."""
