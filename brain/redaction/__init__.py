"""Masks secrets.

`text` masks secrets before any text is stored. In `db = connect(password="hunter2", token=args.token)` one
scan finds the words `pass` and `token`. Each ends a name that is being given a value. The first value is a literal
and becomes `"[REDACTED]"`; the second is code and stays.
"""
