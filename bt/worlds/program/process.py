"""A game's process: one line to it, one line back."""

import shutil
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from typing import IO, Any, NamedTuple, NoReturn, TypeVar

import msgspec

from bt.errors import Error
from bt.shell import split_command
from bt.worlds.processes import GuardedProcess, log_ending

T = TypeVar("T")

MAX_LINE_BYTES = 64_000_000
STALL_SECONDS = 60.0
_SECONDS_TO_END = 2.0
_SECONDS_BETWEEN_LOOKS = 0.1


class Program(NamedTuple):
    """Only what the user has typed may come here, never text from a file."""

    command: str
    stall: float = STALL_SECONDS
    """The seconds that it may take over one reply."""

    @property
    def words(self) -> list[str]:
        try:
            words = split_command(self.command)
        except ValueError as error:
            raise Error(f"cannot read the program's command: {error}") from None
        if not words:
            raise Error("the program's command is empty")
        if sys.platform == "win32":  # which would not find `npm.cmd` by the name `npm`
            words[0] = shutil.which(words[0]) or words[0]
        return words


class _Complaint(msgspec.Struct):
    error: str


class Process:
    """Every fault ends it, with all that it has started, and raises `Error`."""

    def __init__(self, program: Program) -> None:
        self._program, pipe = program, subprocess.PIPE
        try:
            self._game = GuardedProcess(program.words, stdin=pipe, stdout=pipe, stderr=pipe)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise Error(f"cannot start the program `{program.command}`: {cause}") from None
        assert self._game.stdin and self._game.stdout and self._game.stderr
        self._input, self._output = self._game.stdin, self._game.stdout
        self._log: deque[str] = deque(maxlen=5)
        self._asked_at: float | None = None
        self._stalled, self._closed = False, threading.Event()
        self._logger = threading.Thread(target=self._keep_log, args=[self._game.stderr], daemon=True)
        self._logger.start()
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, call: str, shape: type[T], **arguments: Any) -> T:
        if self._closed.is_set():
            raise Error(f"the program `{self._program.command}` is no longer running")
        self._asked_at = time.monotonic()
        with suppress(OSError):  # the reading finds that it has gone
            self._input.write(msgspec.json.encode({"call": call, **arguments}) + b"\n")
            self._input.flush()
        line = self._output.readline(MAX_LINE_BYTES)
        self._asked_at = None
        if self._stalled:
            self.fail(f"stalled: it did not answer '{call}' in {self._program.stall:g} s; --stall sets the limit")
        if len(line) == MAX_LINE_BYTES:
            self.fail(f"answered '{call}' with a line over the limit of {MAX_LINE_BYTES:,} bytes")
        if not line:
            self.close()
            code = self._game.returncode
            self.fail(f"ended without answering '{call}' ({f'signal {-code}' if code < 0 else f'exit status {code}'})")
        return self._read(line.decode("utf-8-sig", "replace"), call, shape)

    def fail(self, cause: str) -> NoReturn:
        self._end()
        self._logger.join(_SECONDS_TO_END)
        log = log_ending(self._log)
        raise Error(f"the program `{self._program.command}` {cause}" + (log and f".{log}")) from None

    def close(self) -> None:
        """It is given a moment to end by itself, once its input has."""
        try:
            if self._asked_at is None:  # else it was interrupted, and may not be reading
                with suppress(OSError, subprocess.TimeoutExpired):
                    self._input.close()
                    self._game.wait(_SECONDS_TO_END)
        finally:
            self._end()

    def _read(self, line: str, call: str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(line, type=shape)
        except (ValueError, RecursionError) as error:
            cause = f"answered '{call}' with a bad line ({error}): {line.strip()[:200]!r}"
            if not line.lstrip().startswith("{"):
                cause += "; all but its answers must go to standard error"
        with suppress(ValueError, RecursionError):
            cause = f"refused '{call}': {msgspec.json.decode(line, type=_Complaint).error[:1000]}"
        return self.fail(cause)

    def _end(self) -> None:
        self._game.end()
        self._closed.set()
        for pipe in (self._input, self._output):
            with suppress(OSError):
                pipe.close()

    def _watch(self) -> None:
        """Ending the game frees a read or a write that waits for it. So does ending what a dead game has left."""
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            asked_at = self._asked_at
            self._stalled = asked_at is not None and time.monotonic() > asked_at + self._program.stall
            if self._stalled or self._game.poll() is not None:
                self._game.end()
                break

    def _keep_log(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(300):
                if text := line.decode(errors="replace").strip():
                    self._log.append(text)
