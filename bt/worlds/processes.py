"""A game's process, which ends with all that it has started, however Python ends."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from bt.worlds.windows import put_in_job

# The guard reads a pipe that only Python holds open. When that closes, it ends the game and removes its folders.
_GUARD = 'read -r _; kill -s KILL -- "-$0"; rm -rf -- "$@"'
# Ctrl-C is for Python. The flag is Windows' CREATE_NEW_PROCESS_GROUP.
_APART: dict[str, Any] = {"creationflags": 0x200} if sys.platform == "win32" else {"start_new_session": True}


class GuardedProcess(subprocess.Popen[bytes]):
    def __init__(self, words: Sequence[str], temporary: Iterable[Path] = (), **options: Any) -> None:
        """The `temporary` folders are removed if Python is killed. The options are those of `Popen`."""
        super().__init__(words, **options, **_APART)
        self._ended, self._ending = False, threading.Lock()
        if sys.platform == "win32":
            self._end_job = put_in_job(self.pid)
        else:
            guard, nowhere = ["/bin/sh", "-c", _GUARD, str(self.pid), *map(str, temporary)], subprocess.DEVNULL
            self._guard = subprocess.Popen(guard, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, **_APART)

    def end(self) -> None:
        """Any thread may call it, and more than once."""
        with self._ending:
            if self._ended:
                return
            if sys.platform == "win32":
                self._end_job()
                self.kill()
            else:
                with suppress(ProcessLookupError, PermissionError):  # the latter, on macOS, if all have ended
                    os.killpg(self.pid, signal.SIGKILL)
                self._guard.kill()
                self._guard.communicate()
            self._ended = True
            self.wait()


def log_ending(lines: Iterable[str]) -> str:
    """To follow a sentence about a game's fault."""
    log = "".join(f"\n    {line}" for line in list(lines))
    return log and f" Its log ends:{log}"
