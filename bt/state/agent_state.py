"""The part of an agent that generated code works on."""

from collections.abc import Callable, Sized
from hashlib import blake2b
from typing import Any, NoReturn, TypeVar

from bt.errors import Error
from bt.language import limits
from bt.language.values import MISSING, field_of
from bt.plan import Command, Plan
from bt.state.team import AgentId, Team
from bt.state.team_view import TreeView

Items = TypeVar("Items", bound=Sized)


_BATCH = 16
_MOST_BATCHES_KNOWN = 4096


class Answers(tuple[Any, ...]):
    """Several answers that stand in a page as one. Equal ones are one object, for any number of agents and ticks."""

    __slots__ = ()


_known: dict[tuple[Any, ...], Answers] = {}


class Tape(bytearray):
    """The rows of an open page. A tick's digest waits for the next row: a write of its own would cost a tenth more."""

    __slots__ = ("decided", "trail")
    trail: int | None
    """A sum that stands for which leaves ran, and how the tick ended."""
    decided: Any
    """What it said, and the values that it wrote or sent."""

    def __init__(self) -> None:
        self.trail = self.decided = None

    @property
    def digest(self) -> list[Any]:
        return [self.trail, self.decided]


class AgentState:
    """A live agent and its replay have this much in common."""

    __slots__ = (
        "__weakref__",
        "answers",
        "batch",
        "clean_up_commands",
        "draws",
        "from_finally",
        "id",
        "kept",
        "last_command",
        "latest",
        "next_tick",
        "outbox",
        "owed",
        "page_due",
        "progress",
        "results",
        "runner",
        "seed",
        "seen",
        "steps",
        "tape",
        "team",
        "ticking",
        "views",
        "writes",
    )
    id: AgentId
    team: Team
    seen: TreeView | None
    """What its team sees. A tick that does not use the team then need not even look at it."""
    seed: int
    draws: int
    progress: list[Any]
    """Slots of the running nodes. An error or a halt resets them."""
    kept: list[Any]
    """Memory, a working copy of team memory, and gates. An error undoes the tick's changes to them."""
    last_command: int
    next_tick: int
    latest: Plan
    owed: tuple[tuple[Command, ...], tuple[Command, ...]]
    """Commands and cancellations that arose outside a tick, for the next plan."""
    steps: int
    clean_up_commands: int
    """How many commands at the front of the plan are clean-up after a halt."""
    from_finally: tuple[Any, ...]
    """The commands and messages that a `finally` has made in this tick. Neither an error nor a timeout drops them."""
    outbox: list[Any]
    """If a `finally` sends messages: all those of the tick."""
    writes: list[tuple[Any, tuple[Any, ...]]]
    """If the tree has clean-up: each node that has written in this tick, with the key and the path into it."""
    runner: Any
    """The Python actions under way, if there have been any."""
    results: dict[int, str] | None
    """Those of the latest tick. A halt does not cancel a command that they answer."""
    views: dict[Any, Any] | None
    """The lists and tables of its memory that the game holds."""
    ticking: bool
    tape: Tape
    answers: list[Any]
    """Those of the open page of its record."""
    batch: Any
    """What `ask_often` has been answered in this tick."""
    page_due: int
    """The tick that must call `turn_page` first. Whatever is unusual about a tick hides behind this one test."""

    def refuse(self, verb: str) -> NoReturn:
        raise Error(f"cannot {verb} {self.id} from inside one of its own actions or functions, or from a second thread")

    def end_page(self) -> None:
        """Start a new page at the next tick, as is needed after any change to the agent from outside."""
        self.page_due = 0

    def turn_page(self, issued: list[Command], cancelled: list[Command]) -> None:
        raise NotImplementedError

    def abort(self, error: BaseException, issued: list[Command], cancelled: list[Command], kept: list[Any]) -> NoReturn:
        raise NotImplementedError

    def ask(self, question: Callable[..., Any], *arguments: Any) -> Any:
        """Call something outside the tree. Its answer, plain data, is kept so that a replay need not call it."""
        answer = question(self, *arguments)
        self.answers.append(answer)
        return answer

    def ask_often(self, question: Callable[..., Any], key: Any, limit: Any) -> Any:
        """`ask` about a claim, as may be done for each item of a list. Answers are hashable, and mostly alike."""
        answer = question(self, key, limit)  # a call with `*` would cost far more
        if self.batch:
            self.batch.append(answer)
        else:
            self.batch = [answer]
        return answer

    def end_batch(self) -> None:
        if len(_known) > _MOST_BATCHES_KNOWN:
            _known.clear()
        answers, self.batch = tuple(self.batch), ()
        for start in range(0, len(answers), _BATCH):
            some = answers[start : start + _BATCH]
            self.answers.append(_known.get(some) or _known.setdefault(some, Answers(some)))

    def input(self, view: Any, name: str) -> Any:
        """A field of its own view or else of its team's, as the game gave it; or `MISSING`."""
        value = field_of(view, name)
        return self.team.view.field(name) if value is MISSING and self.team.view else value

    def draw(self) -> float:
        """The next number of this agent's stream, from 0 up to 1."""
        self.draws += 1
        digest = blake2b(f"{self.seed} {self.id!r} {self.draws}".encode(), digest_size=6).digest()
        return int.from_bytes(digest) / 2**48

    def spend(self, items: Items, cost: int = 1) -> Items:
        """Count a loop against the tick's limit."""
        self.steps += len(items) * cost
        if self.steps > limits.STEPS:
            raise OverflowError(f"this tick's work is past the limit of {limits.STEPS:,} steps")
        return items

    def note(self, event: object) -> None:
        """Only a replay takes notes."""
