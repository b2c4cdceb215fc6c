"""Rungs that no inputs can reach."""

from collections import defaultdict
from collections.abc import Iterator

import z3

from bt.language.definition import Node
from bt.lowering.code import FAILURE
from bt.review.proofs.logic import OUT_OF_TIME, Formula, Solver, all_of, any_of, negated, symbolic
from bt.review.proofs.model import Model
from bt.review.warnings.findings import Finding, Verdict
from bt.text import listing

_REPEATERS = {"repeat", "retry", "for_each"}


class Reach:
    """Which nodes can run. It takes a model in which memory may hold anything."""

    def __init__(self, model: Model) -> None:
        self._model, visits = model, model.visits
        # A short name for each long formula, as each answer is asked about every node.
        self._runs = {node: z3.FreshBool() for node in visits}
        names = [self._runs[node] == symbolic(visit.runs) for node, visit in visits.items()]
        theory, at_rest = model.theory, negated(visits[model.definition.root].running)
        self._solver = Solver(theory.budget, *names, *theory.facts, *theory.rounding)
        # Most nodes run with plain numbers, which is far quicker to show.
        nodes, _ = self._never(list(visits), Solver(theory.budget, *names, *theory.facts, *theory.unrounded, at_rest))
        nodes, sure = self._never(nodes, self._solver, at_rest)
        self.not_at_once = nodes
        """Those that cannot run for as long as the inputs and memory stay as the tree first found them."""
        nodes, sure = self._never(nodes, self._solver) if sure else (nodes, False)
        self.dead, self.undecided = (nodes, []) if sure else ([], nodes)

    def _never(self, nodes: list[Node], solver: Solver, *given: Formula) -> tuple[list[Node], bool]:
        """Those not seen to run, and whether they surely cannot.

        By induction: if none of them can start while none of them is running, then none ever does.
        """
        visits = self._model.visits
        answer: bool | None = False
        while nodes:
            idle = (negated(visits[node].running) for node in nodes)
            if not (answer := solver.possible(any_of(*map(self._runs.get, nodes)), *idle, *given)):
                break
            nodes = [node for node in nodes if not solver.holds(self._runs[node])]
        return nodes, answer is not None

    def findings(self) -> Iterator[Finding | Verdict]:
        if self.undecided:
            node = self.undecided[0]
            more = f" and {len(self.undecided) - 1} more nodes" * (len(self.undecided) > 1)
            yield Verdict(node.place, "not decided", f"whether '{node.label}'{more} can run", OUT_OF_TIME)
        routes = defaultdict(list)
        for node in self._model.definition.nodes:
            routes[node.written].append(node)
        dead, late = set(self.dead), set(self.not_at_once)
        for node in [] if self.undecided else self.not_at_once:
            is_dead, earlier = node in dead, _earlier(node)
            peers = dead if is_dead else late
            if node.parent in peers or (earlier and earlier[-1] in peers and _follows(node)):
                continue
            if not is_dead and self._follows_a_wait(node):
                continue
            everywhere = peers.issuperset(routes[node.written])
            if everywhere or not self._is_settled(node):
                yield self._finding(node, is_dead, "" if everywhere else _route(_rung(node)))

    def _finding(self, node: Node, is_dead: bool, route: str) -> Finding:
        rung = _rung(node)
        cause, around, definition = self._cause(node), rung.path[::-1], self._model.definition
        route += f" in the tree '{definition.name}'" * (rung.written.source is not definition.files[-1].source)
        if is_dead:
            return Finding("dead-rung", rung.place, f"'{rung.label}' can never run{route}", cause, around)
        message = f"'{rung.label}' cannot run{route}, unless the inputs change while a rung above it is running"
        return Finding("late-rung", rung.place, message, cause, around)

    def _follows_a_wait(self, node: Node) -> bool:
        """Whether it is meant to see other inputs than the branch began with."""
        lasting = self._model.lasting
        goes_round = (one in lasting and not _REPEATERS.isdisjoint(one.written.values) for one in node.path[:-1])
        steps = (one for one in node.path if one.parent and one.parent.kind.key != "selector")
        return any(goes_round) or any(not lasting.isdisjoint(_earlier(step)) for step in steps)

    def _is_settled(self, node: Node) -> bool:
        """Whether constants and arguments alone rule it out here, as they will where a subtree serves many callers."""
        return self._model.visits[node].runs is False

    def _cause(self, node: Node) -> str:
        """The fewest conditions on the way to it that contradict each other."""
        visits = self._model.visits
        demands: dict[str, Formula] = {}
        for one in node.path:
            for other in _earlier(one) if one.parent and one.parent.kind.key in ("selector", "sequence") else ():
                if (applies := visits[other].applies) is not True:
                    demands |= {f"pass {_conditions(other)}": applies} if _follows(one) else self._failing(other)
            demands[f"pass {_conditions(one)}"] = all_of(*visits[one].tests)
        demands = {words: demand for words, demand in demands.items() if demand is not True}
        if not self._solver.refutes(*demands.values()):
            return "no inputs get past what comes before it"
        for words in list(demands):
            if self._solver.refutes(*(demand for other, demand in demands.items() if other != words)):
                del demands[words]
        return f"no inputs {listing(demands)}" if demands else ""

    def _failing(self, rung: Node) -> dict[str, Formula]:
        """What it takes for a rung to fail. Its conditions are named only if they are the whole story."""
        visit = self._model.visits[rung]
        if self._solver.refutes(visit.applies, visit.status == FAILURE, *self._model.theory.newcomer):
            return {f"fail {_conditions(rung)}": negated(visit.applies)}
        return {f"make '{rung.label}' (line {rung.place.line}) fail": visit.status == FAILURE}


def _earlier(node: Node) -> list[Node]:
    return node.parent.children[: node.parent.children.index(node)] if node.parent else []


def _follows(node: Node) -> bool:
    return bool(node.parent and node.parent.kind.key == "sequence")


def _rung(node: Node) -> Node:
    """The outermost node that can do nothing without this one."""
    parent = node.parent
    if parent and (parent.kind.key == "pick" or (_follows(node) and all(map(_only_tests, _earlier(node))))):
        return _rung(parent)
    return node


def _only_tests(node: Node) -> bool:
    return node.kind.key == "check"


def _route(node: Node) -> str:
    names = [f"'{one.label}'" for one in node.path[:-1] if one.name or one.subtree]
    return f" by way of {' > '.join(names)}"


def _conditions(node: Node) -> str:
    keys = [key for key in ("if", "while", "check", "where") if key in node.written.values]
    what = " with ".join(f"`{node.line(key)}`" for key in keys) or f"the conditions of '{node.label}'"
    line = node.written.keys[keys[0]].line if keys else node.place.line
    return f"{what} (line {line})"
