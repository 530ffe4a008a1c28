"""What may be done and shown.

`rules` reads the policy. `guard` judges an action by it: `shell` and `programs` read a command, `effects` says what it
would do, and `grants` holds what a person has allowed. `screen` keeps forbidden paths and secrets out of every answer.
"""
