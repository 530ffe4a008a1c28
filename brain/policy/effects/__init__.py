"""Turns what an agent is about to do into effects: an operation and a resource each. It reads no rule."""
