"""One module and one query file per language. `indexers.code` says how to add one."""
