"""Hot reload: a tree that follows its files."""

import os
import time
from pathlib import Path
from typing import Any

from bt.errors import TreeError
from bt.language.source import locate
from bt.runtime.tree import Tree, load

_RETRY_SECONDS = 1.0


class FixedTree:
    """A tree that stays as it was loaded."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.error: TreeError | None = None
        """Why the files as they stand now do not load."""

    def refresh(self) -> bool:
        return False


class LiveTree(FixedTree):
    """The last version of a tree that loaded. It takes the arguments of `bt.load`."""

    def __init__(self, path: str | os.PathLike[str], **options: Any) -> None:
        self._path, self._options = locate(path).absolute(), options
        super().__init__(self._load())
        self._stamps = _stamps(self.tree)
        self._retry_at = 0.0

    def refresh(self) -> bool:
        """Look at the files, cheaply enough for each frame. If true, pass the new `tree` to `agent.reload`."""
        stamps = _stamps(self.tree)
        # What mends a broken tree may be a file that the last good one did not have.
        if stamps == self._stamps and not (self.error and time.monotonic() >= self._retry_at):
            return False
        old, self._stamps = self.tree, stamps
        try:
            new = self._load()
        except TreeError as error:
            self.error, self._retry_at = error, time.monotonic() + _RETRY_SECONDS
            return False
        self.error = None
        if new.bundle() != old.bundle():
            self.tree = new
        return self.tree is not old

    def _load(self) -> Tree:
        return load(short_path(self._path), **self._options)


Trees = dict[str, dict[str, FixedTree]]
"""By side and role."""


def short_path(path: Path) -> Path:
    """The path as messages should name it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _stamps(tree: Tree) -> list[tuple[int, int, int] | None]:
    return [_stamp(path) for path in tree.files]


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        found = path.stat()
    except OSError:  # as for a moment while some editors save
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino
