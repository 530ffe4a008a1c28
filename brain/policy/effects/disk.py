"""The effects of reading, writing and removing a path. A path counts under its own name and under its real one."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from brain.policy.effects.actions import Effect
from brain.policy.rules import Policy, matches_path
from brain.redaction.files import is_secret_file

MOST_FILES = 20_000  # looked at below one folder

DEVICE = re.compile(r"/dev/(?:null|zero|u?random|tty|std(?:in|out|err)|fd/\d+|pts/\d+)|/proc/self/fd/\d+")
USER_SECRETS = (
    *(f"~/{name}" for name in ".ssh .gnupg .aws .azure .kube/config .docker/config.json .password-store".split()),
    *(f"~/.config/{name}" for name in "gcloud gh/hosts.yml".split()),
    *(f"~/{name}" for name in ".npmrc .codex/auth.json .claude/.credentials.json .cargo/credentials*".split()),
    "**/brain/integrations/*.json",
    "~/.config/brain/integrations",
    "/etc/shadow",
    "/proc/*/environ",
    "!~/.ssh/*.pub",
    "!~/.ssh/known_hosts",
)
# What harnesses have their agents write outside the project, and caches.
SCRATCH = (
    *("/tmp/*", "/var/tmp/*", "/private/tmp/*", "/var/folders/*", "/private/var/folders/*", "/dev/shm/*", "~/.cache/*"),
    *("~/.claude/plans", "~/.claude/projects/*/memory", "~/.gemini/tmp", "~/.gemini/antigravity*/brain"),
    *("~/.copilot/session-state", "~/.kimi-code/sessions", "~/.local/share/opencode/plans"),
)


class Disk:
    """Methods take absolute paths, as `locate` gives them."""

    def __init__(self, root: Path, env: Mapping[str, str], policy: Policy) -> None:
        self.root, self.env, self.policy = str(root), env, policy

    @cached_property
    def home(self) -> str:
        return os.path.realpath(self.env.get("HOME") or "/nonexistent")

    def locate(self, path: str, folder: str) -> str:
        """Absolute, but with its `..` left in: what that means depends on the links before it."""
        path = path.replace("\0", "")
        return f"{self.home}{path[1:]}" if path.partition("/")[0] == "~" else os.path.join(folder, path)

    def name(self, path: str) -> str:
        """From the root for a file of the project, from `~` for one in the home folder, and else absolute."""
        if path == self.root or path.startswith(f"{self.root}/"):
            return path[len(self.root) + 1 :] or "."
        return f"~{path[len(self.home) :]}" if path == self.home or path.startswith(f"{self.home}/") else path

    def names(self, path: str, *, follows: bool = True) -> list[str]:
        """The real one comes last."""
        above, last = os.path.split(path)
        is_link_itself = not follows and last not in ("", ".", "..")
        real = os.path.join(os.path.realpath(above), last) if is_link_itself else os.path.realpath(path)
        return list(dict.fromkeys((self.name(os.path.normpath(path)), self.name(real))))

    def is_secret(self, name: str) -> bool:
        is_own = matches_path(self.policy.redact_files, name)
        return is_own or is_secret_file(name) or (is_outside(name) and matches_path(USER_SECRETS, name))

    def is_scratch(self, name: str) -> bool:
        temporary = self.name(os.path.realpath(self.env.get("TMPDIR") or "/tmp"))
        return is_outside(name) and (matches_path(SCRATCH, name) or name.startswith(f"{temporary}/"))

    def reading(self, path: str) -> Iterator[Effect]:
        for name in self.names(path):
            yield Effect("read", name)
            if self.is_secret(name):
                yield Effect("read-secret", name)

    def writing(self, path: str, *, follows: bool = True) -> Iterator[Effect]:
        if DEVICE.fullmatch(path):
            return
        names = self.names(path, follows=follows)
        for name in names:
            yield Effect("write", name)
            if self.is_secret(name):
                yield Effect("write-secret", name)
        if is_outside(names[-1]) and not self.is_scratch(names[-1]):
            yield Effect("outside", names[-1])

    def removing(self, path: str) -> Iterator[Effect]:
        yield from self.writing(path, follows=False)


def is_outside(name: str) -> bool:
    return name.partition("/")[0] in ("", "~")
