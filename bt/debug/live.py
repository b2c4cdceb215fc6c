"""A match that is played while it is watched."""

import os
import threading
from collections.abc import Collection
from contextlib import ExitStack

from bt.errors import Error
from bt.matches import Match
from bt.matches.reports import Reload
from bt.recording import Recording, start_recording
from bt.text import crash


class LiveMatch:
    """Plays into a recording. Its methods may run in another thread, as the viewer reads only that file."""

    def __init__(self, match: Match, path: str | os.PathLike[str]) -> None:
        self._match, self._lock = match, threading.Lock()
        self._recorder = start_recording(path, match)
        self.recording = Recording(path)
        self.over = False
        self.broken: list[str] = []
        """The errors of the tree files as they stand now."""
        self.frozen = False
        """If so, it takes up no more edits."""
        self._edited = False

    def step(self, watched: Collection[str] = ()) -> None:
        """Play a turn. The `watched` agents' ticks get a page each, so that each can be rebuilt by itself."""
        with self._lock:
            if self.over:
                return
            self.over = True  # and so it stays if the world raises
            with ExitStack() as ending:
                ending.enter_context(self._recorder)
                for name in self._match.units.keys() & watched:
                    self._match.units[name].agent.end_page()
                try:
                    if self._edited and not self.frozen:
                        self._edited = False
                        self._match.reload()
                    self._match.step()
                except Exception as error:  # the turns so far can still be looked at
                    cause = error if isinstance(error, Error) else crash(error)
                    raise Error(f"The match broke off in turn {self._match.turn}: {cause}") from error
                self._recorder.flush()
                if not self._match.over:
                    self.over = False
                    ending.pop_all()

    def check_edits(self) -> list[str]:
        """The trees just edited. They wait for the next turn, since the match may yet be frozen with the old ones."""
        with self._lock:
            if self.over or self.frozen:
                return []
            changed, self.broken = self._match.check_edits(), self._match.broken
            self._edited |= bool(changed)
            return changed

    def reload(self) -> Reload:
        with self._lock:
            if self.over or self.frozen:
                return Reload()
            news, self.broken = self._match.reload(), self._match.broken
            return news

    def close(self) -> None:
        """Wait for the turn in play, and finish the recording."""
        with self._lock:
            self.over = True
            self._recorder.close()
