"""The py_trees Behaviours that stand for the core shapes. py_trees' own Selector and Sequence do the choosing.

Each mirrors its status into the agent's slots, which is how saves and the record are the same on both engines.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple
from weakref import proxy

from py_trees import composites
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from bt.lowering.code import FAILURE, RUNNING, STATUSES, SUCCESS

_INVALID, _FAILURE, _RUNNING = Status.INVALID, Status.FAILURE, Status.RUNNING
Hook = Callable[..., Any]


class Frame:
    """Holds the `$` variables of an agent's hooks."""

    top: Behaviour
    s: list[Any]

    def __init__(self, agent: object) -> None:
        # Only a tick holds the agent itself, so that one which the game drops frees its claims at once.
        self.agent = self.proxy = proxy(agent)


class _Silent:
    """py_trees' composites log on every tick."""

    debug = staticmethod(len)


class Shaped(Behaviour):
    frame: Frame
    running: int | None
    """The index of the slot that is true while it runs."""
    positions: tuple[tuple[int, int], ...] = ()
    """For each Selector or Sequence directly above: its slot, and what that holds while this one runs."""

    def update(self) -> Status:
        return self.status

    def settle(self, status: int) -> "Shaped":
        self.status = STATUSES[status]
        if status == RUNNING:
            for slot, position in self.positions:
                self.frame.s[slot] = position
        return self

    def tip(self) -> Behaviour | None:
        live = [child for child in self.children if child.status is self.status]
        return live[-1].tip() if live and self.status is not _INVALID else super().tip()

    def stop(self, new_status: Status = _INVALID) -> None:
        _stop(self.children)
        if self.running is not None:
            self.frame.s[self.running] = 0
        self.status = new_status

    def take_up_slots(self) -> None:
        """Show what the slots say, after they were changed from outside a tick."""
        self.status = _RUNNING if self.running is not None and self.frame.s[self.running] else _INVALID


def _stop(behaviours: Iterable[Behaviour]) -> None:
    for behaviour in behaviours:
        if behaviour.status is not _INVALID:
            behaviour.stop(_INVALID)


def _code(behaviour: Behaviour) -> int:
    status = behaviour.status
    return FAILURE if status is _FAILURE else RUNNING if status is _RUNNING else SUCCESS


class _Stock(Shaped):
    current_child: Behaviour | None

    def __init__(self, name: str) -> None:
        super().__init__(name, memory=False)  # type: ignore[call-arg]
        self.logger = _Silent  # type: ignore[assignment]

    def stop(self, new_status: Status = _INVALID) -> None:
        if new_status is _INVALID:
            self.current_child = None
            _stop(self.children)
        if self.running is not None:
            self.frame.s[self.running] = 0
        self.status = new_status

    def take_up_slots(self) -> None:
        super().take_up_slots()
        position = 0 if self.running is None else self.frame.s[self.running]
        self.current_child = self.children[position - 1] if position else None

    tip = composites.Composite.tip


class Selector(_Stock, composites.Selector):
    pass


class Sequence(_Stock, composites.Sequence):
    pass


class Leaf(Shaped):
    step: Hook | None = None
    """None while py_trees' constructor calls `tick`."""
    release: Hook

    def tick(self) -> Iterator[Behaviour]:
        # Not a generator: its parent would leave that suspended, and closing it takes longer than most leaves do.
        if self.step:
            self.status = STATUSES[status := self.step(self.frame)]
            if status == RUNNING:
                self.settle(status)
        return iter((self,))

    def stop(self, new_status: Status = _INVALID) -> None:
        if self.running is not None and self.frame.s[self.running]:
            self.release(self.frame)
        self.status = new_status


class Layer(NamedTuple):
    """One wrapper's hooks."""

    open: Hook | None
    close: Hook | None
    """Gives the status, or `None` to be halted."""
    halted: Hook | None
    release: Hook | None


class Modifiers(Shaped):
    """All the wrappers of one node, outermost first, around one child."""

    layers: tuple[Layer, ...]

    def tick(self) -> Iterator[Behaviour]:
        frame, layers = self.frame, self.layers
        for depth, layer in enumerate(layers):
            if layer.open and not layer.open(frame):
                self._halt(layers[depth:])
                layers, status = layers[:depth], FAILURE
                break
        else:
            yield from self.children[0].tick()
            status = _code(self.children[0])
        for layer in reversed(layers):
            if layer.close and (status := layer.close(frame, status)) is None:
                self._halt(self.layers[self.layers.index(layer) :])
                status = FAILURE
        yield self.settle(status)

    def stop(self, new_status: Status = _INVALID) -> None:
        self._halt(self.layers)
        self.status = new_status

    def _halt(self, layers: tuple[Layer, ...]) -> None:
        if self.status is not _RUNNING:
            return _stop(self.children)
        for layer in layers:
            if layer.halted:
                layer.halted(self.frame)
        _stop(self.children)
        for layer in reversed(layers):
            if layer.release:
                layer.release(self.frame)
        return None


class Loop(Shaped):
    advance: Hook

    def tick(self) -> Iterator[Behaviour]:
        [child] = self.children
        while child.status is _RUNNING or self.advance(self.frame):
            yield from child.tick()
            if child.status is _RUNNING:
                break
        yield self.settle(RUNNING if child.status is _RUNNING else SUCCESS)


class Choice(Shaped):
    order: Hook

    def tick(self) -> Iterator[Behaviour]:
        status, position, chosen = FAILURE, 0, None
        for position in self.order(self.frame):
            chosen = self.children[position - 1]
            yield from chosen.tick()
            if status := _code(chosen):
                break
        _stop([child for child in self.children if child is not chosen and child.status is not _FAILURE])
        if self.running is not None:
            self.frame.s[self.running] = position if status == RUNNING else 0
        yield self.settle(status)


class Parallel(Shaped):
    marks: list[int]
    open: Hook
    verdict: Hook

    def tick(self) -> Iterator[Behaviour]:
        self.open(self.frame)
        slots = self.frame.s
        for child, mark in zip(self.children, self.marks, strict=True):
            if slots[mark] == RUNNING:
                yield from child.tick()
                slots[mark] = _code(child)
        status = self.verdict(self.frame)
        if status != RUNNING and self.running is not None:
            _stop([child for child in self.children if child.status is _RUNNING])
            slots[self.running] = 0
        yield self.settle(status)
