"""Terminals in tabs and splits. The host keeps their screens; a pane paints frames and forwards events."""
