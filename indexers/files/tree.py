"""The files of a project."""

from collections.abc import Mapping
from pathlib import Path

from brain.settings.config import Settings
from brain.settings.files import IGNORE_FILE, read_settings_file
from brain.settings.trust import may_read
from indexers.files.ignoring import Patterns
from indexers.files.scan import Scan
from indexers.files.survey import Survey, make_survey

__all__ = ["Survey", "Tree"]


class Tree:
    def __init__(self, root: Path, settings: Settings, env: Mapping[str, str], watch: bool = False) -> None:
        self._root = root.resolve()
        self._settings = settings
        self._env = env

    def survey(self) -> Survey:
        readable = may_read(self._root, IGNORE_FILE, self._env)
        excluded = Patterns(read_settings_file(self._root, IGNORE_FILE) if readable else "")
        scan = Scan(self._root, self._settings, self._env, excluded)
        scan.everything()
        return make_survey(scan.stamps, scan.refused)

    def forget(self) -> None:
        """Make the next survey whole."""

    def close(self) -> None:
        """Free the watches."""
