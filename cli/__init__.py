"""The `brain` command: it parses, makes one call into `brain.api` and prints."""
