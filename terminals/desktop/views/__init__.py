"""The views that list things: search, tasks and the inbox."""
