"""Playing matches on a Dask cluster."""

import logging
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import distributed

from bt.balance.fixtures import Fixture
from bt.balance.kit import VERSION, Kit
from bt.balance.playing import Outcome, play
from bt.balance.plugins import unpack_plugins
from bt.errors import Error
from bt.matches import Setup
from bt.worlds import find_world

_dask: Any = distributed  # which has no annotations
_SECONDS_TO_CONNECT = 10
_AHEAD = 4
"""Matches sent for each thread of the cluster, so that none waits for its next."""


class Cluster:
    """The scheduler gives a dead worker's matches to the others."""

    def __init__(self, kit: Kit, address: str) -> None:
        self._kit, self._address = kit, address
        for logger in ("distributed", "distributed.client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)  # what goes wrong is raised too
        try:
            _dask.comm.get_address_host_port(address)  # a client with a bad address hangs as it closes
        except (ValueError, NotImplementedError):
            raise Error(f"'{address}' is not a scheduler's address, as in tcp://host:8786") from None
        try:
            self._client = _dask.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise Error(f"cannot reach a Dask scheduler at {address}: {error}") from None
        if not self._client.nthreads():
            print("The cluster has no workers yet; waiting for one.", file=sys.stderr)

    def play(self, fixtures: Iterable[Fixture]) -> Iterator[tuple[Fixture, Outcome]]:
        """In the order in which they end. A fault of the cluster is raised, and is no match's result."""
        waiting, sent, ending = iter(fixtures), dict[Any, Fixture](), _dask.as_completed(loop=self._client.loop)
        try:
            while True:
                room = _AHEAD * max(1, sum(self._client.nthreads().values())) - len(sent)
                for fixture in islice(waiting, max(0, room)):
                    future = self._client.submit(_play, self._kit, fixture.setup, pure=False)
                    sent[future] = fixture
                    ending.add(future)
                if not sent:
                    return
                for future in ending.next_batch():
                    yield sent.pop(future), _outcome(future)
        except Exception as error:
            raise Error(f"the cluster at {self._address} failed: {str(error) or type(error).__name__}") from error

    def close(self) -> None:
        self._client.close()


def _outcome(future: Any) -> Outcome:
    try:
        outcome: Outcome = future.result()
    except _dask.KilledWorker:
        return Outcome(error="each worker that played it died")
    return outcome


def _play(kit: Kit, setup: Setup) -> Outcome:
    if kit.version != VERSION:
        raise Error(f"a worker has bt {VERSION}, and this is {kit.version}; install the same on all")
    unpack_plugins(kit.plugins)
    find_world(setup.world)
    return play(kit, setup)
