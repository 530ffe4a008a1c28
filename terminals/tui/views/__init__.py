"""The views that list things: search, tasks, decisions and the inbox."""
