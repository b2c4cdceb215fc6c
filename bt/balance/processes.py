"""Playing matches in processes on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from bt.balance.fixtures import Fixture
from bt.balance.kit import Kit
from bt.balance.playing import Outcome, play
from bt.errors import Error
from bt.matches.plugins import load_plugin

_SECONDS_TO_CLOSE = 5


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Processes:
    """Each worker holds one match, so a death is put down to that match alone, which the standard pool cannot do."""

    def __init__(self, kit: Kit, count: int) -> None:
        self._kit, self._count = kit, count
        self._workers: dict[Any, _Worker] = {}

    def play(self, fixtures: Iterable[Fixture]) -> Iterator[tuple[Fixture, Outcome]]:
        """In the order in which they end."""
        waiting, busy, killed = deque(fixtures), dict[Any, Fixture](), set[Fixture]()
        while waiting or busy:
            while len(self._workers) < min(self._count, len(waiting) + len(busy)):
                worker = _Worker(self._kit)
                self._workers[worker.pipe] = worker
            for pipe in self._workers:
                if waiting and pipe not in busy:
                    busy[pipe] = waiting.popleft()
                    with suppress(OSError):  # a dead worker is found below
                        pipe.send((self._kit, busy[pipe].setup))
            for pipe in wait(list(busy)):
                fixture = busy.pop(pipe)
                try:
                    answer = self._workers[pipe].pipe.recv()
                except (EOFError, OSError):
                    ending = self._workers.pop(pipe).close()
                    if fixture not in killed:  # once may be no fault of the match
                        killed.add(fixture)
                        waiting.appendleft(fixture)
                        continue
                    answer = Outcome(error=f"the process playing it died twice ({ending})")
                if isinstance(answer, str):
                    raise Error(answer)
                yield fixture, answer

    def close(self) -> None:
        for worker in self._workers.values():
            worker.process.terminate()
        while self._workers:
            self._workers.popitem()[1].close()


class _Worker:
    def __init__(self, kit: Kit) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would copy the progress bar's locks
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, [plugin.name for plugin in kit.plugins]))
        # Ctrl-C is for the parent to handle, also while the worker starts up.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self.process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()

    def close(self) -> str:
        """How it ended."""
        self.pipe.close()
        self.process.join(_SECONDS_TO_CLOSE)
        self.process.kill()
        self.process.join()
        code = self.process.exitcode or 0
        return f"signal {-code}" if code < 0 else f"exit status {code}"


def _serve(pipe: Connection, plugins: list[str]) -> None:
    sys.stdout = sys.stderr
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a world can end its game
    threading.Thread(target=_follow_parent, daemon=True).start()
    with suppress(KeyboardInterrupt, EOFError, OSError):
        try:
            for plugin in plugins:
                load_plugin(plugin)
            while True:
                pipe.send(play(*pipe.recv()))
        except Error as error:
            pipe.send(str(error))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
