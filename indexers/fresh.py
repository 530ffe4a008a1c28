"""An index that brings itself up to date before every read."""

import os
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from brain.listener import Listener
from brain.locks import locked
from brain.settings.config import Settings
from brain.store import Store, repository
from brain.store.connection import DAMAGE, delete_index
from brain.store.graph import pending
from brain.workers import Workers, core_count
from indexers import home
from indexers.files.tree import Tree
from indexers.pipeline import FILES_PER_WORKER, Update, apply_changes, find_changes

Answer = TypeVar("Answer")


class Reading(NamedTuple):
    """One read: a connection that holds the index as the files were a moment ago."""

    store: Store
    update: Update


Step = Callable[[Store], None]


class FreshIndex:
    """Threads may share it. With `watch`, it learns of changes from the system instead of looking at each file."""

    def __init__(self, root: Path, settings: Settings, env: Mapping[str, str], watch: bool = False) -> None:
        self._root, self._settings, self._env = root, settings, env
        self._tree = Tree(root, settings, env, watch)
        self._idle: list[Store] = []
        self._last_write: str | None = None
        self._turn = threading.Lock()

    def close(self) -> None:
        self._tree.close()
        while self._idle:
            self._idle.pop().close()

    def use(
        self,
        work: Callable[[Reading], Answer],
        listener: Listener,
        graph: bool = False,
        first: Step | None = None,
        *,
        links: bool = False,
        history: bool = False,
    ) -> Answer:
        """Refresh, let `first` write, then run `work` in a read transaction. A damaged index is rebuilt on the way.

        The code graph, the links between notes and code, and the git history are brought up to date only if asked for.
        """

        def prepare(store: Store) -> None:
            self._derive(store, listener, links, history)
            if first:
                first(store)

        try:
            return self._use(work, listener, graph, prepare)
        except DAMAGE:
            listener.notice("the index is damaged; rebuilding it")
            self.discard(listener)
            return self._use(work, listener, graph, prepare)

    def write(self, work: Step, listener: Listener) -> None:
        """Run long work that makes its own transactions, and keeps no reader waiting."""
        with ExitStack() as lock:
            store = self._connection(self._lock(lock, listener), listener)
        try:
            work(store)
        finally:
            self._idle.append(store)

    def discard(self, listener: Listener) -> None:
        with ExitStack() as lock:
            delete_index(self._lock(lock, listener))

    def _lock(self, stack: ExitStack, listener: Listener) -> Path:
        def name_holder(process: str) -> None:
            listener.notice(f"waiting for process {process}, which is updating the index")

        stack.enter_context(self._turn)
        folder = home.cache_folder(self._root, self._env)
        stack.enter_context(locked(folder / "write.lock", name_holder))
        return folder / home.INDEX_NAME

    def _use(self, work: Callable[[Reading], Answer], listener: Listener, graph: bool, prepare: Step) -> Answer:
        with ExitStack() as reading:
            # The survey is taken under the lock too: one taken earlier could undo a newer writer's work.
            with ExitStack() as lock:
                store = self._connection(self._lock(lock, listener), listener)
                reading.callback(self._idle.append, store)
                update = self._refresh(store, listener, graph)
                prepare(store)
                reading.enter_context(store.reading())
            return work(Reading(store, update))

    def _connection(self, path: Path, listener: Listener) -> Store:
        while self._idle:
            store = self._idle.pop()
            if store.path == path and not store.is_replaced() and store.recall("version") == home.code_version():
                return store
            with suppress(*DAMAGE):
                store.close()
        return home.open_index(path, self._root, self._env, listener)

    def _refresh(self, store: Store, listener: Listener, graph: bool) -> Update:
        self._note_settings(store)
        last_write, self._last_write = self._last_write, None
        # What the watcher reports is enough only if our last refresh ended and nobody has written since.
        if last_write is None or last_write != store.recall("last write"):
            self._tree.forget()
        changes = find_changes(store, self._tree.survey())
        to_do = len(changes.suspects) + (len(pending(store.db)) if graph else 0)
        update, helpful = Update(), min(to_do // FILES_PER_WORKER, core_count())
        with Workers(helpful if helpful > 1 else 0) as workers:
            if any(changes):
                with store.writing():
                    store.remember("last write", os.urandom(8).hex())
                update = apply_changes(store, changes, self._root, self._settings.decision_folders, workers, listener)
            self._last_write = store.recall("last write")
            if graph:
                from brain.graph.update import update_graph

                update_graph(store, workers)
        return update

    def _derive(self, store: Store, listener: Listener, links: bool, history: bool) -> None:
        if links:
            from brain.governance.update import update_links

            history |= update_links(store, self._root)  # a commit can link code to a record
        if history:
            from brain.history.update import update_history

            update_history(store, self._root, self._env, listener)

    def _note_settings(self, store: Store) -> None:
        folders = "\n".join(self._settings.decision_folders)
        if (store.recall("decision folders") or "") != folders:
            with store.writing():
                repository.forget_notes(store.db)
                store.remember("decision folders", folders)
                store.remember("last write", os.urandom(8).hex())
