"""Draws the pictures of `terminals.desk.pictures`, to be panned, zoomed and clicked through."""
