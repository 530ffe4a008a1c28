"""Where agents work: terminals, worktrees and fleets, and the windows that show them."""
