"""The game's process, held in lock-step with Python."""

import os
import re
import select
import shutil
import signal
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import msgspec

from bt.errors import Error
from bt.worlds.processes import GuardedProcess, log_ending
from bt.worlds.warzone.messages import Fault, Message, Result

T = TypeVar("T")

_PREFIX = b"@bt "
_DECODER: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)
_SCRIPT_ERROR = re.compile("Uncaught exception|compilation error|Failed to read script file")


@cache
def offline() -> tuple[str, ...]:
    """A prefix that runs a command without a network, where the system lets a user do that.

    The game looks for updates when it starts, and has no setting to stop it.
    """
    prefix = ("unshare", "--map-current-user", "--net")
    allowed = shutil.which(prefix[0]) and not subprocess.run([*prefix, "true"], capture_output=True).returncode
    return prefix if allowed else ()


class Game:
    """Starts the game in a temporary settings folder that holds `files`.

    The game has stalled if it says nothing for `patience` seconds. Every fault closes it and raises `Error`.
    """

    def __init__(self, program: Path, options: list[str], files: Mapping[str, bytes], patience: float | None) -> None:
        self._patience = patience
        self._calls: list[tuple[Any, ...]] = []
        self._sequence = 0
        self._signal: int | None = None
        self._lines: deque[bytes] = deque()
        self._partial_line = b""
        self._log: deque[str] = deque(maxlen=4)
        self._folder = Path(tempfile.mkdtemp(prefix="bt-warzone-"))
        self._scripts = self._folder / "tests"
        self._scripts.mkdir()
        for name, content in files.items():
            (self._folder / name).write_bytes(content)
        for parity in (0, 1):
            os.mkfifo(self._scripts / f"signal{parity}.js")
        command = [*offline(), str(program), f"--configdir={self._folder}", *options]
        self._output, game_output = os.pipe()
        self._process = GuardedProcess(
            command,
            [self._folder],
            env=os.environ | {"LC_ALL": "C"},  # The relay knows buildings by their untranslated names.
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=game_output,
        )
        os.close(game_output)
        self._closed = False

    def tell(self, *call: Any) -> None:
        """Make one of the relay's calls before the game goes on."""
        self._calls.append(call)

    def ask(self, *call: Any) -> Any:
        """Make one of the relay's calls now, and return what it does."""
        self.tell(*call)
        self._reply(resume=False)
        return self.receive(Result).value

    def resume(self) -> None:
        """Let the game run until its next turn."""
        self._reply(resume=True)

    def receive(self, kind: type[T]) -> T:
        """The next message, which must be of this kind."""
        deadline = None if self._patience is None else time.monotonic() + self._patience
        while not (line := self._read_line(deadline)).startswith(_PREFIX):
            self._note(line)
        try:
            message = _DECODER.decode(line.removeprefix(_PREFIX))
        except msgspec.DecodeError as error:
            self.fail(f"its message could not be read ({error})")
        if isinstance(message, Fault):
            self.fail(message.cause)
        if not isinstance(message, kind):
            self.fail(f"it sent a {type(message).__name__} out of turn")
        return message

    def fail(self, cause: str) -> NoReturn:
        self.close()
        raise Error(f"Warzone 2100 gave no result: {cause}.{log_ending(self._log)}") from None

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._process.end()
        self._release_signal()
        os.close(self._output)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _reply(self, resume: bool) -> None:
        if self._closed:
            raise Error("Warzone 2100 is no longer running")
        self._sequence += 1
        reply = {"sequence": self._sequence, "calls": self._calls, "resume": resume}
        # A new file each time: some file systems flush to disk when an old one is overwritten.
        (self._scripts / "reply.json").unlink(missing_ok=True)
        (self._scripts / "reply.json").write_bytes(msgspec.json.encode(reply))
        self._calls = []
        self._release_signal()
        # Opened for reading too, a pipe does not wait for its other end, which a dead game never opens.
        self._signal = os.open(self._scripts / f"signal{self._sequence % 2}.js", os.O_RDWR)

    def _release_signal(self) -> None:
        if self._signal is not None:
            os.close(self._signal)
            self._signal = None

    def _read_line(self, deadline: float | None) -> bytes:
        while not self._lines:
            wait = None if deadline is None else deadline - time.monotonic()
            if (wait is not None and wait <= 0) or not select.select([self._output], [], [], wait)[0]:
                self.fail(f"it stalled, saying nothing for {self._patience:g} seconds")
            chunk = os.read(self._output, 1 << 16)
            if not chunk:
                self._fail_on_exit()
            *lines, self._partial_line = (self._partial_line + chunk).split(b"\n")
            self._lines += lines
        return self._lines.popleft()

    def _note(self, line: bytes) -> None:
        text = line.decode(errors="replace").strip()
        if text:
            self._log.append(text[:300])
        if _SCRIPT_ERROR.search(text):
            self.fail("a script inside it failed")

    def _fail_on_exit(self) -> NoReturn:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self.close()
        status = self._process.returncode
        if status < 0:
            self.fail(f"it crashed or was killed ({signal.strsignal(-status)})")
        self.fail(f"it quit before the match was over (exit status {status})")
