"""The user's cache folder."""

from collections.abc import Mapping
from pathlib import Path

from brain.settings.root import home_folder


def user_cache_folder(env: Mapping[str, str]) -> Path:
    return Path(env.get("XDG_CACHE_HOME") or (home_folder(env) or Path.home()) / ".cache")
