"""What a tick does around the tree, the same on both engines."""

from typing import Any

from bt.engines.arguments import check_now, check_results
from bt.engines.inputs import Inputs
from bt.language.values import Misfit
from bt.lowering.code import STATUSES, block, lines
from bt.lowering.program import Program
from bt.lowering.syntax import Code, Compiler
from bt.plan import Command, Plan
from bt.state.encoding import gist
from bt.state.tracked import settle

_QUIET = tuple(Plan(status) for status in STATUSES)
_ISSUED, _CANCELLED = 40, 80
"""Added to the digest's trail. They are small, as Python allocates a whole number past 256."""


def whole_tick(
    program: Program, inputs: Inputs, compiler: Compiler, body: Code, setup: str = "", *, calls_out: bool
) -> Code:
    """A whole tick, given `$agent`, `$view`, `$now` and `$results`, and a body that sets `r`. Returns the plan.

    `setup` runs once the agent is known not to be ticking already.
    """
    constant, team = program.constant, _TeamMemory(program)
    prologue, epilogue = (compiler.parse(lines(*hooks)) for hooks in (program.prologue, program.epilogue))
    variables = program.definition.declarations.variables
    has_lists = not all(variables[name].type.scalar for name in program.blackboard | program.team)
    tick = lines(
        "$issued = []\n$cancelled = []\n$trail = 0",
        "$says = ''" if program.speaks else "",
        f"$decided = {'[]' if program.decides_often else '()'}" if program.decides else "",
        "tick = $agent.next_tick",
        "if tick >= $agent.page_due: $agent.turn_page($issued, $cancelled)",
        "$s = $agent.progress\n$m = $agent.kept\n$tape = $agent.tape",
        team.taking(),
        "undo = $m[:]" if program.kept else "",
        block(
            "try",
            team.counting("+"),
            "if $now is None: $now = tick",
            "elif $now.__class__ is not int and (type($now) is not float or $now - $now != 0.0):",
            f" $now = {constant(check_now)}($now)",
            f"if $results is not None: $results = {constant(check_results)}($results) if $results else None",
            "$agent.results = $results",
            inputs.taking(),
            prologue,
            body,
            team.checking(),
            _planning(program),
        ),
        block(
            "except BaseException as error",
            team.counting("-"),
            f"$agent.abort(error, $issued, $cancelled, {'undo' if program.kept else '$m'})",
        ),
        team.counting("-"),
        team.giving_back(),
        epilogue,
        "if $agent.batch: $agent.end_batch()" if program.calls_out else "",
        "$agent.latest = plan",
        "$agent.next_tick = tick + 1",
    )
    guarded = lines(
        "if $agent.ticking: $agent.refuse('tick')",
        *(f"if {one}.views: {constant(settle)}({one}.views)" for one in ("$agent", "$agent.team") if has_lists),
        "$agent.ticking = True",
        block("try", setup, tick),
        "finally: $agent.ticking = False",
    )
    calls_out |= program.calls_out or epilogue.calls_out or program.has_own_parts
    if (program.team or calls_out) and not program.traced:
        guarded = block("with $agent.team.lock", guarded)
    return compiler.parse(lines(guarded, "return plan"), scope="engine")


class _TeamMemory:
    """Code by which a tick works on its own copy of team memory, and gives back what it has written."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._keys = [(slot, f"was{slot.index}", program.constant(name)) for name, slot in program.team.items()]
        self._written = [one for one in self._keys if one[0] in program.written]

    def taking(self) -> str:
        if not self._keys:
            return ""
        code, recorded, variables = ["shared = $agent.team.values"], [], self._program.definition.declarations.variables
        for slot, was, key in self._keys:
            is_single = variables[slot.name].type.scalar
            value = f"shared[{key}]"
            if slot in self._program.used:
                plain = is_single or slot in self._program.edited_in_place
                code.append(f"{slot} = {was} = {value if plain else f'shared.built({key})'}")
                value = was
            recorded.append(value if is_single else f"shared.edited.get({key}, {value})")
        return lines(*code, f"$agent.answers += ({', '.join(recorded)},)")

    def counting(self, sign: str) -> str:
        return f"shared.ticks {sign}= 1" if self._program.edited_in_place else ""

    def checking(self) -> str:
        clash = self._program.constant(_clash)
        return lines(
            *(
                f"if {slot} is not {was} and shared[{key}] is not {was}: {clash}({key})"
                for slot, was, key in self._written
            )
        )

    def giving_back(self) -> str:
        code, program, variables = [], self._program, self._program.definition.declarations.variables
        large = [slot for slot in program.team.values() if not variables[slot.name].type.scalar]
        for slot, was, key in self._written:
            store = f"shared.store({key}, {slot})" if slot in large else f"shared[{key}] = {slot}"
            code.append(f"if {slot} is not {was}: {store}")
        # Agents must not each keep a version of a large table until their next ticks.
        return lines(*code, *(f"{slot} = None" for slot in large if slot in program.used))


def _planning(program: Program) -> str:
    """Code that makes the plan, and leaves a digest of what the tick decided on the tape.

    Which leaves ran tells which commands there are, so of those only the arguments go in.
    """
    constant, says = program.constant, ["$says"] if program.speaks else []
    values = [*says, "$decided"] if program.decides else [*says]
    if program.has_own_parts:
        values.append(f"{constant(_commands_gist)}($issued)")
    if values == ["$decided"]:  # a tuple that outlives the tick costs a tenth of it
        values = ["$decided[0] if len($decided) == 1 else $decided"]

    def ending(cancelled: str, outcome: int) -> str:
        plan = ", ".join([f"{constant(STATUSES)}[r]", "tuple($issued)", cancelled, *says])
        return f"plan = {constant(Plan)}({plan})\n$tape.trail = $trail + r + {outcome}"

    return lines(
        block("if $cancelled", ending("tuple($cancelled)", _CANCELLED)),
        block(f"elif {' or '.join(['$issued', *says])}", ending("()", _ISSUED)),
        block("else", f"plan = {constant(_QUIET)}[r]", "$tape.trail = $trail + r"),
        f"$tape.decided = {', '.join(values)}" if values else "",
    )


def _commands_gist(commands: list[Command]) -> tuple[Any, ...]:
    return tuple((command.name, *map(gist, command.args.values())) for command in commands)


def _clash(key: str) -> None:
    complaint = "was written by this tick, and also from inside it, by a function or another agent's tick"
    raise Misfit(f"{complaint}; one write would be lost", f"the team's '{key}'")
