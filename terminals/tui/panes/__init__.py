"""Live terminals, in tabs and splits."""
