"""One unit as the game holds it: a tree, and the unit's own state in it."""

from collections.abc import Callable, Container, Mapping
from typing import Any, NoReturn

from py_trees.common import Status

from bt.engines.py_trees_engine import BehaviourTree
from bt.errors import Error, TickError
from bt.explain.report import Report, report
from bt.explain.why import Why, why
from bt.lowering.shapes import Slot
from bt.plan import Command, Plan
from bt.replay.history import History
from bt.replay.page import Page
from bt.runtime import behaviours, carry, halting, saving
from bt.runtime.carry import CarryOver, Transfer
from bt.runtime.claims import retake_claims
from bt.runtime.compiled import CompiledTree
from bt.runtime.recent import RecentHistory, RecentPages
from bt.runtime.root import Observed, Root
from bt.state.agent_state import AgentState
from bt.state.memory import Memory
from bt.state.team import AgentId, Team

_NOT_YET = Plan(Status.INVALID)
listeners: "list[Callable[[Agent, Page | None], None]]" = []
"""Recorders, which any thread may add. They are told of each page that opens, and with `None` of each agent's close."""


class Agent(AgentState):
    """Made by `Tree.agent` or `Tree.restore`."""

    __slots__ = (
        "_alone",
        "_behaviours",
        "_due",
        "_lost",
        "_member",
        "_observed",
        "_recent",
        "_waiting",
        "closed",
        "tree",
    )

    def __init__(
        self,
        tree: CompiledTree,
        id: AgentId,
        team: Team | None,
        seed: int,
        history: int,
        saved: saving.SavedAgent | None = None,
    ) -> None:
        if not (isinstance(id, str | int) and isinstance(seed, int) and isinstance(history, int) and history >= 0):
            raise Error("an agent's id must be text or a whole number, and its seed and history whole numbers")
        # An enum's member would be read from a recording as its value, and draw other numbers there.
        self.id, self.seed = str.__str__(id) if isinstance(id, str) else int(id), int(seed)
        self.tree, self._recent = tree, RecentPages(history or 1)
        self.team, self._alone = team or Team(), team is None
        # With nothing to keep, all share one empty list: in a large crowd, each object touched is a cache miss.
        self.progress, self.kept = tree.program.idle[:], tree.program.fresh[:] or tree.program.fresh
        self.next_tick = self.page_due = self.last_command = self.draws = self.clean_up_commands = 0
        self.latest, self.owed, self.runner, self.results = _NOT_YET, ((), ()), None, None
        self.ticking = self.closed = False
        self.batch, self.views = (), None
        self.from_finally = ()
        self._behaviours: BehaviourTree | None = None
        self._observed: Observed | None = None
        self._lost: CarryOver | None = None
        self._due: dict[Slot, Any] | None = None
        """The clean-ups of what a restore dropped. They wait for its first use: its team may be restored later."""
        self._waiting = False
        """Restored while another held its claim. That one may be of the game left behind, and be about to go."""
        with self.team.lock:
            self.seen = self.team.view_for(tree.inputs)
            if saved:
                lost, self._due = saving.restore(self, tree, saved, alone=self._alone)
                self._member = self.team.enlist(self, self.id, restored=True)
                self._waiting = not retake_claims(self, tree.program, wait=True)
                self._resume(lost, list(self.owed[0]))
            else:
                self.team.declare(tree.team_variables)
                self._member = self.team.enlist(self, self.id)

    def __repr__(self) -> str:
        return f"<Agent {self.id!r} of {self.tree.name!r}>"

    def tick(self, view: Any = None, now: float | None = None, results: Mapping[Any, str] | None = None) -> Plan:
        """Decide once.

        `view` is a mapping, or an object with attributes, that holds the tree's inputs. `now` is game time; without
        it, the tick's number. `results` maps ids of earlier commands to `done`, `failed` or `failed: reason`.
        """
        # On the fused engine, the tree's own function stands in for this method.
        for _ in self.behaviours.tick(self, view, now, results):
            pass
        return self.latest

    def halt(self, unsent: Plan | None = None) -> Plan:
        """Stop whatever is running, from outside a tick. The next tick starts from the root.

        `unsent` is a plan that the game has not been given, for this one to take the place of.
        """
        self._require_at_rest("halt")
        self._clean_up()
        issued = [*self.owed[0], *(unsent.commands if unsent else ())]
        cancelled = [*self.owed[1], *(unsent.cancelled if unsent else ())]
        self.owed, self.clean_up_commands, self._recent.halted = ((), ()), 0, True
        error = self._halt_running(issued, cancelled)
        self.latest = plan = Plan(Status.INVALID, tuple(issued), tuple(cancelled))
        if error:
            raise TickError(str(error), plan, self.tree.definition.root.place, {}) from (error.__cause__ or error)
        return plan

    @property
    def history(self) -> History:
        """Its recent ticks, each rebuilt in full on demand."""
        return RecentHistory(self, self.tree, self._recent)

    @property
    def acting(self) -> bool:
        """Whether one of its own Python actions is being run right now."""
        return bool(self.runner) and self.runner.acting.effects is not None

    @property
    def carry_over(self) -> CarryOver | None:
        """After a restore or a reload: what the tree could not take over."""
        if self._waiting:
            with self.team.lock:
                self._retake_claims()
        self._clean_up()
        return self._lost

    @property
    def blackboard(self) -> Memory:
        """Its own memory."""
        if self.acting:
            memory: Memory = self.runner.acting.memory("blackboard")
            return memory
        if self.views is None:
            self.views = {}
        return Memory(self.tree.memory_types, self._recall, self._remember, self.views)

    def _recall(self, name: str) -> Any:
        return self.kept[self.tree.program.blackboard[name].index]

    def _remember(self, name: str, value: Any) -> None:
        if self.ticking:  # the record would not know
            self.refuse(f"write '{name}' in the memory of")
        self.kept[self.tree.program.blackboard[name].index] = value
        self.end_page()

    def report(self, tick: int | None = None) -> Report:
        """What it was doing at that tick, by default the last, and the values behind it."""
        return report(self.history, tick)

    def why(self, node: str, tick: int | None = None) -> Why:
        """Why the nodes of that name ran at that tick, or did not."""
        return why(self.history, node, tick)

    # As part of a py_trees tree

    @property
    def root(self) -> Root:
        return self._observations().root_of(self)

    def observe(self, view: Any = None, now: float | None = None, results: Mapping[Any, str] | None = None) -> None:
        """Give the arguments of `tick` ahead of a tick of `root`."""
        self._observations().update(self, view, now, results)

    @property
    def plan(self) -> Plan:
        """The outcome of the last tick or halt; empty if neither has happened since `observe`."""
        if self._observed:
            self._observed.unsent = False
        return self.latest

    @property
    def behaviours(self) -> BehaviourTree:
        if self._behaviours is None:
            assert self.tree.template
            self._behaviours = BehaviourTree(self.tree.template, self)
        return self._behaviours

    def _observations(self) -> Observed:
        self._observed = self._observed or Observed()
        return self._observed

    # Its life

    def close(self) -> Plan:
        """Halt it for good, freeing its claims. The plan has the last cancellations; its record stays readable."""
        if self.closed:
            return _NOT_YET
        self._require_at_rest("close")
        try:
            with self.team.shielded_from(self._member):
                return self.halt()
        finally:
            self.team.dismiss(self._member)
            del self._member  # or the team would hear of it again when it is collected
            self._waiting = False
            runner, self.closed = self.runner, True
            self.runner = self.seen = self._behaviours = self._observed = None
            for listener in listeners[:]:
                listener(self, None)
            if runner:
                runner.acting.namespace.close()
                runner.shut_down_idle()

    def save(self) -> dict[str, Any]:
        """Its whole state but its history, as plain JSON data for `Tree.restore`."""
        self._require_at_rest("save")
        self._clean_up()
        self.blackboard.settle()
        return saving.save(self, self.tree, self._recent.keep, self.team.save() if self._alone else None)

    def reload(self, tree: CompiledTree) -> CarryOver:
        """Go on in an edited tree, keeping memory, history and unchanged named branches."""
        self._require_at_rest("reload")
        with self.team.lock:
            return self._reload(tree)

    def _reload(self, tree: CompiledTree) -> CarryOver:
        self._clean_up()
        old, stable_keys = self.tree, self.tree.stable_keys
        state = carry.capture(self, old, stable_keys.jobs if self.runner else (), portable=False)
        transfer = Transfer(state, tree, portable=False)
        spare = {slot for key in transfer.going_on for slot in stable_keys.slots[stable_keys.nodes[key]].values()}
        issued, lost, self.clean_up_commands = list(self.owed[0]), transfer.lost, 0
        self._halt_running(issued, lost.commands, spare)
        state.memory = self.blackboard.copy()  # halting an action may have written to it
        self.team.declare(tree.team_variables, edited=True)
        self._recent.retire(old, self.next_tick)
        self.tree = tree
        self.seen = self.team.view_for(tree.inputs)
        self.__class__, self._behaviours = agent_class(tree), None
        transfer.install(self)
        lost.forgotten += [f"team {key}" for key in self.team.lost_to(tree.team_variables, old.team_variables)]
        if self.runner:
            behaviours.reload(self, stable_keys, transfer)
        if self._observed and (root := self._observed.root()):
            root.adopt()
        self._resume(lost, issued)
        return lost

    # For generated code

    def turn_page(self, issued: list[Command], cancelled: list[Command]) -> None:
        if not self.closed and self._member.unsettled and not self.acting:
            with self.team.lock:
                self.team.redeclare(self.tree.team_variables)
                if self.team.members.settle(self._member):
                    self._retake_claims()
        if self.closed or (self.runner and self.acting):
            self._require_at_rest("tick")
        self._clean_up()
        page = self._recent.turn(self, self.tree, issued, cancelled)
        for listener in listeners[:]:
            listener(self, page)

    def abort(self, error: BaseException, issued: list[Command], cancelled: list[Command], kept: list[Any]) -> NoReturn:
        try:
            halting.abort(self, self.tree, self._recent.pages[-1], error, issued, cancelled, kept)
        finally:
            if self._behaviours:
                self._behaviours.take_up_slots()

    def _halt_running(
        self, issued: list[Command], cancelled: list[Command], spare: Container[Slot] = ()
    ) -> Exception | None:
        error = halting.halt_running(self, self.tree, issued, cancelled, spare)
        if self._behaviours:
            self._behaviours.take_up_slots()
        return error

    def _clean_up(self) -> None:
        if not (due := self._due):
            return
        going_on, issued, cancelled = self.progress, list(self.owed[0]), list(self.owed[1])
        self._due, self.progress = None, self.tree.program.idle[:]
        for slot, value in due.items():
            self.progress[slot.index] = value
        halting.halt_running(self, self.tree, issued, cancelled)
        self.progress, self.owed = going_on, (tuple(issued), tuple(cancelled))

    def _require_at_rest(self, verb: str) -> None:
        if self.closed:
            raise Error(f"cannot {verb} {self.id}: it is closed")
        if self.acting:
            raise Error(f"cannot {verb} {self.id} from inside one of its own actions")
        if self.ticking:
            self.refuse(verb)

    def _retake_claims(self) -> None:
        """After a restore of this agent or of its team. It is halted if another has taken its place."""
        self._waiting = False
        if not self._member.stale and not retake_claims(self, self.tree.program, wait=False):
            lost, issued, halted = self._lost or CarryOver(), list(self.owed[0]), list[Command]()
            lost.cancelled += carry.halted_branches(carry.capture(self, self.tree, portable=False), set())
            self._halt_running(issued, halted)
            lost.commands += halted
            self._lost, self.owed, self.latest = lost, (tuple(issued), (*self.owed[1], *halted)), _NOT_YET

    def _resume(self, lost: CarryOver, issued: list[Command]) -> None:
        self._lost, self.owed = lost, (tuple(issued), (*self.owed[1], *lost.commands))
        running = self.tree.program.root.running
        self.latest = Plan(Status.RUNNING) if running and self.progress[running.index] else _NOT_YET


def agent_class(tree: CompiledTree) -> type[Agent]:
    """On the fused engine, a class whose `tick` is the tree's own function: a call in between would cost a tenth."""
    if tree.fused and not tree.agent_class:
        tree.agent_class = type("Agent", (Agent,), {"__slots__": (), "tick": tree.fused})
    return tree.agent_class or Agent
