"""Finds the secrets that the next commit would add."""

from collections.abc import Iterator

from brain.explore.changes import read_blobs
from brain.git import Git, fields
from brain.history.log import resolve_commit
from brain.leaks.findings import Finding, find_leaks
from brain.policy.screen import Screen

MAX_BYTES = 64 * 1024 * 1024  # of one file


def staged_leaks(git: Git, screen: Screen) -> Iterator[Finding]:
    """What a file had before, also under another name, is not added."""
    changes = [change for change in _changes(git) if not screen.hides(change[0])]
    if not changes:
        return
    blobs = "".join(f"{blob}\n" for _, *pair in changes for blob in pair)
    sizes = map(str.split, git.run("cat-file", "--batch-check=%(objectname) %(objectsize)", stdin=blobs).splitlines())
    texts = read_blobs(git, list({blob for blob, size in sizes if size.isdigit() and int(size) <= MAX_BYTES}))
    for path, old, new in changes:
        if "\0" not in (text := texts.get(new, "")):
            known = {finding.id for finding in find_leaks(path, texts.get(old, ""), screen)}
            yield from (
                each._replace(is_staged=True) for each in find_leaks(path, text, screen) if each.id not in known
            )


def _changes(git: Git) -> Iterator[tuple[str, str, str]]:
    """Each file's path, old blob and new blob."""
    base = resolve_commit(git, "HEAD") or git.run("hash-object", "-t", "tree", "--stdin").strip()
    words = iter(fields(git.run("diff-index", "--cached", "--raw", "-z", "-M", "--diff-filter=AMRT", base, "--")))
    for header in words:
        _, mode, old, new, status = header.split()
        path = [next(words) for _ in range(1 + status.startswith("R"))][-1]
        if mode.startswith("100"):  # a plain file
            yield path, old, new
