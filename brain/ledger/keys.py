"""Keys for a fold's state that come through a receipt unchanged."""

from hashlib import blake2b


def key_of(value: object) -> str:
    """A number, since the redactor could mask two names into one."""
    return str(int.from_bytes(blake2b(ascii(value).encode(), digest_size=6).digest()))
