"""Packs: the passages that answer a question, inside a hard budget.

For "why does login redirect loop", `selection` takes the ranked chunks that are near the best and moves the best
decision and note up. `packing` places them in turn: a function whole if it fits its share, else its signature and the
lines that `excerpts` picks. `formats` prices each passage as it will be printed, so the budget covers all output.
"""
