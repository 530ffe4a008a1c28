"""What is known: the store, search, the code graph and context packs. `brain.api` is the way in."""
