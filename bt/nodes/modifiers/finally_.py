from collections.abc import Iterable
from typing import Any

from bt.errors import Problem
from bt.language.definition import Field, Node
from bt.language.reader import NodeReader
from bt.lowering.analysis import Analysis
from bt.lowering.builder import Builder, Modifier
from bt.lowering.code import block, lines
from bt.lowering.prover import Formula, Prover
from bt.lowering.shapes import Shape
from bt.plan import Command
from bt.state.agent_state import AgentState


class Finally(Modifier):
    """Cleans up, once, when this node finishes or is halted: also by an error, a reload or the agent's closing.

    ```yaml
    command: dig
    until: done
    finally: {command: drop_shovel}
    ```

    It does not change the status, and does not run if a gate such as `if` kept this node from starting.
    Its commands go ahead of those of the branch that took over. Outside a tick, it sees the last tick's inputs.
    """

    flow = "transparent"
    cleans_up = True
    fields = {"finally": Field("node", "The clean-up: a node that finishes at once, so no `wait` or `until`.")}

    def read(self, node: NodeReader) -> None:
        node.attach("finally")

    def _held(self, node: Node) -> Node:
        return next(one for one in node.attached if one.held_by is self)

    def find_problems(self, node: Node, analysis: Analysis) -> Iterable[Problem]:
        if lasting := [one for one in self._held(node).walk() if one in analysis.lasting]:
            message = f"a 'finally' must finish at once, but '{lasting[-1].label}' can last"
            yield Problem(lasting[-1].place, message, "it cannot hold 'wait', 'until', 'do', 'repeat' or 'retry'")

    def lower(self, b: Builder, inner: Shape) -> Shape:
        held = self._held(b.node)
        parts = [part for node in held.walk() for part in node.parts]
        names = (one.value for part in parts for _, term in part.terms for one in term.walk() if one.op == "name")
        due, ticked = b.slot("due", cleans_up=True), b.slot("ticked")
        # A halt may come outside a tick, even after a restore, so the node's slots keep what it needs of the last one.
        copies = {"$now": b.slot("now")}
        copies |= {b.home(one): b.slot(f"input {one.name}", type=one.type) for one in names if one.home == "inputs"}
        remember = lines(*(f"{slot} = {value}" for value, slot in copies.items()))
        b.at_start("$agent.clean_up_commands = len($issued)")
        b.at_start("$agent.writes = []")
        b.at_start(block(f"if {due}", remember, f"{ticked} = False"))
        b.at_end("$agent.from_finally = ()")
        if b.sends:
            b.at_start("$agent.outbox = $outbox")
        run = b.routine(
            b.shape_of(held),
            before=lines(
                *(f"{value} = {slot}" for value, slot in copies.items()),
                "$view, $inputs, $results, $says, $trail, $decided, $outbox = None, {}, None, '', 0, [], []",
                "$plan, $issued = $issued, []",
                f"$overtaken = not {ticked}",
            ),
            after=b.call(_hand_over, "$agent", "$plan", "$issued", "$outbox" if b.sends else "[]", f"{ticked}"),
        )
        return b.wrap(inner, hold=due, enter=remember, before=f"{ticked} = True", leave=run)

    def proof_rule(self, p: Prover) -> Formula:
        status = p.run()
        p.clean_up(self._held(p.node))
        return status


def _hand_over(
    agent: AgentState, plan: list[Command], commands: list[Command], messages: list[Any], ticked: bool
) -> None:
    """These go first, but never ahead of what the node itself did in this tick."""
    position = len(plan) if ticked else agent.clean_up_commands
    plan[position:position] = commands
    agent.clean_up_commands += 0 if ticked else len(commands)
    if messages:
        position = len(agent.outbox) if ticked else sum(one in agent.from_finally for one in agent.outbox)
        agent.outbox[position:position] = messages
    agent.from_finally += (*commands, *messages)
