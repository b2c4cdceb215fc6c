"""Why a dead rung is dead."""

from contextlib import suppress

from bt.checks.proofs.logic import Formula, OutOfTime, Solver, all_of, negated
from bt.checks.proofs.model import Model
from bt.language.definition import Node
from bt.lowering.code import FAILURE
from bt.text import listing


def cause_of(node: Node, model: Model, solver: Solver) -> str:
    """The fewest conditions on the way to it that contradict each other, if there is time to find them."""
    requirements, rivals = _requirements(node, model)
    words = {one: f"{'fail' if one in rivals else 'pass'} {_conditions(one)}" for one in requirements}
    with suppress(OutOfTime):
        while (blamed := solver.conflict(requirements)) is not None:
            # A higher rung's conditions are named only if it cannot fail in any other way.
            unsure = (model.visits[one] for one in blamed if one in rivals)
            newcomer = model.theory.newcomer
            wider = [one for one in unsure if not solver.refutes(one.applies, one.status == FAILURE, *newcomer)]
            if not wider:
                return f"no inputs {listing(words[one] for one in blamed)}" if blamed else ""
            for rung in wider:
                rivals.remove(rung.node)
                requirements[rung.node] = rung.status == FAILURE
                words[rung.node] = f"make '{rung.node.label}' (line {rung.node.place.line}) fail"
    return "no inputs get past what comes before it"


def _requirements(node: Node, model: Model) -> tuple[dict[Node, Formula], set[Node]]:
    """What each node on the way asks of the inputs; and which of them are higher rungs, that must not apply."""
    requirements, rivals = dict[Node, Formula](), set[Node]()
    for one in node.path:
        if in_sequence(one):
            requirements |= {other: model.visits[other].applies for other in earlier_siblings(one)}
        elif one.parent and one.parent.kind.flow == "fallback":
            higher = {other: model.visits[other].applies for other in earlier_siblings(one)}
            requirements |= {other: negated(applies) for other, applies in higher.items() if applies is not True}
            rivals.update(higher)
        requirements[one] = all_of(*model.visits[one].tests)
    return {one: demand for one, demand in requirements.items() if demand is not True}, rivals


def earlier_siblings(node: Node) -> list[Node]:
    return node.parent.children[: node.parent.children.index(node)] if node.parent and not node.held_by else []


def in_sequence(node: Node) -> bool:
    return bool(node.parent and node.parent.kind.flow == "steps")


def _conditions(node: Node) -> str:
    keys = [key for part in node.parts for key in part.conditions if node.role(key) != "stop"]
    what = " with ".join(f"`{node.line(key)}`" for key in keys) or f"the conditions of '{node.label}'"
    line = node.written.keys[keys[0]].line if keys else node.place.line
    return f"{what} (line {line})"
