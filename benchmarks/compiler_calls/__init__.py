"""Measures the call graph against each language's own compiler. `__main__` gives the method."""
