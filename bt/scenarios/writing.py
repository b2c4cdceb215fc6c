"""Recorded ticks as the text of a scenario file."""

import re
from collections.abc import Sequence
from typing import Any

import yaml

from bt.lowering.events import Awaiting, Gate, Held, Issued, Received, Sent
from bt.plan import Command
from bt.replay.tick import Reading, Tick
from bt.scenarios.coverage import nodes_that_ran
from bt.scenarios.suite import spot_of


def scenario_text(ticks: Sequence[Tick], tree: str) -> str:
    """A scenario that plays these ticks, and expects of the last what really came of it."""
    last = ticks[-1]
    steps = [_step(tick, ticks[:index]) for index, tick in enumerate(ticks)]
    steps[-1]["expect"] = _outcome(last)
    about = "From a recording. If the decision was wrong, put the right one under expect."
    return _text({"name": f"{last.agent} at tick {last.number}", "about": about}, steps, last, tree)


def steps_text(ticks: Sequence[Tick], tree: str, name: str, unchecked: int = 0) -> str:
    """A scenario that expects each tick, but for the first few, to go as it did. Ticks with no news are one step."""
    steps: list[dict[str, Any]] = []
    for index, tick in enumerate(ticks):
        step = _step(tick, ticks[:index])
        if tick.now == (ticks[index - 1].now or 0) + 1 if index else tick.now == 0:
            del step["now"]
        expect = _outcome(tick) if index >= unchecked else None
        if not step and steps and steps[-1].get("expect") == expect:
            step = {key: value for key, value in steps.pop().items() if key != "expect"}
            step["repeat"] = step.get("repeat", 1) + 1
        steps.append(step | _filled(expect=expect) or {"now": tick.now})
    return _text({"name": name}, steps, ticks[-1], tree)


def _text(heading: dict[str, str], steps: list[dict[str, Any]], last: Tick, tree: str) -> str:
    scenario = {
        **heading,
        "agent": last.agent,
        **_filled(seed=_is_random(last) and last.seed, constants=dict(last.definition.overrides)),
        **(steps[0] if len(steps) == 1 else {"ticks": steps}),
    }
    declared = last.definition.declarations
    reserved = {*declared.living_in("constants"), *declared.enums}

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

        def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
            super().increase_indent(flow, indentless=False)

        def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> yaml.MappingNode:
            node = super().represent_mapping(tag, mapping, flow_style)
            for key, _ in node.value:  # a key is never taken for a constant
                key.style = None if key.value in reserved else key.style
            return node

    def text(dumper: Dumper, value: str) -> yaml.ScalarNode:
        first = re.fullmatch(r"([^\W\d]\w*)[\w ,./-]*", value)
        bare = first and first[1] not in reserved and value.lower() not in ("none", "null", "true", "false")
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, None if bare else '"')

    Dumper.add_representer(str, text)
    data = {"tree": tree, "scenarios": [scenario]}
    return yaml.dump(data, None, Dumper, sort_keys=False, default_flow_style=None, allow_unicode=True, width=200)


def _step(tick: Tick, earlier: Sequence[Tick]) -> dict[str, Any]:
    """Only what differs from how the tick before left things."""
    declared = tick.definition.declarations
    memory, team = ({n: v.value for n, v in declared.living_in(home).items()} for home in ("blackboard", "team"))
    inputs: dict[str, Any] = {}
    if earlier:
        inputs, memory, team = earlier[-1].inputs, earlier[-1].memory, earlier[-1].team
    step = {"now": tick.now} | _filled(
        inputs=_changes(inputs, tick.inputs),
        blackboard=_changes(memory, tick.memory_before),
        team=_changes(team, tick.team_before),
        results=earlier and _results(tick, earlier),
        draws=tick.draws,
    )
    if _blocked(tick) != (_blocked(earlier[-1]) if earlier else []):
        step["claims"] = _blocked(tick)
    for channel in ("order", "report"):
        if _messages(tick, channel) != (_messages(earlier[-1], channel) if earlier else []):
            step[f"{channel}s"] = _messages(tick, channel)
    return step


def _results(tick: Tick, earlier: Sequence[Tick]) -> dict[str | int, str]:
    """By name, unless a later command has the same one; then by the id that it will have in the scenario."""
    issued = [event.command for one in earlier for _, event in one.events(Issued)]
    latest = {command.name: command for command in issued}
    results: dict[str | int, str] = {}
    for _, awaited in tick.events(Awaiting):
        if awaited.result:
            command = awaited.command
            overtaken = command in issued and latest[command.name] != command
            results[issued.index(command) + 1 if overtaken else command.name] = awaited.result
    return results


def _blocked(tick: Tick) -> list[Any]:
    keys = [held.key for _, held in tick.events(Held)]
    for visit, gate in tick.events(Gate):
        if visit.node.role(gate.key) == "key" and not gate.passed:
            keys += [reading.value for reading in visit.of(Reading) if reading.key == gate.key]
    return list({repr(key): key for key in keys}.values())


def _messages(tick: Tick, channel: str) -> list[dict[str, Any]]:
    boxes = {one.subject: one.contents for _, one in tick.events(Received) if one.channel == channel}
    return [{subject: content} for subject, contents in boxes.items() for content in contents]


def _sent(tick: Tick) -> list[dict[str, Any]]:
    return [
        {one.subject: {"to": one.to} | {name: value for name, value in one.content.items() if name != "sender"}}
        for _, sent in tick.events(Sent)
        for one in sent.messages
    ]


def _outcome(tick: Tick) -> dict[str, Any]:
    if tick.error:
        return {"error": re.sub(r"^.*?:\d+:\d+: ", "", tick.error)}
    ran, plan = nodes_that_ran(tick), tick.plan
    names = [visit.node.name for visit in tick.visits if visit.node.name and spot_of(visit.node) in ran]
    return {
        **_filled(ran=list(dict.fromkeys(names))),
        "status": plan.status.name.lower(),
        "commands": list(map(_call, plan.commands)),
        **_filled(
            cancelled=list(map(_call, plan.cancelled)),
            sent=_sent(tick),
            says=plan.says,
            blackboard=_changes(tick.memory_before, tick.memory),
            team=_changes(tick.team_before, tick.team),
        ),
    }


def _call(command: Command) -> Any:
    return {command.name: command.args} if command.args else command.name


def _is_random(tick: Tick) -> bool:
    return any(part.draws or part.flow == "unknown" for node in tick.definition.nodes for part in node.parts)


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in new.items() if name not in old or old[name] != value}


def _filled(**entries: Any) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value}
