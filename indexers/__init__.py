"""Sources in, records out: files, code, notes and decisions become `brain.records.Document`s."""
