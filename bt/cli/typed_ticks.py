"""Ticks as they are typed after `bt tick TREE`."""

from collections.abc import Iterable
from typing import Any, get_args

from bt.cli.options import assignments
from bt.errors import Error, unknown
from bt.language.data import parse_value
from bt.language.document import Items, Mapping, Scalar
from bt.language.parser import parse
from bt.language.problems import Problems
from bt.language.source import Source
from bt.language.types import NUMBER
from bt.runtime.agent import Agent
from bt.scenarios.messages import deliver, read_received
from bt.scenarios.suite import Call
from bt.scenarios.values import Values, listed
from bt.state.mailboxes import Channel

_RESULT = "results."
_CHANNELS = {f"{channel}s": channel for channel in get_args(Channel)}


def play(agent: Agent, words: Iterable[str]) -> None:
    """As in a scenario, inputs and orders stay until they are changed, and time goes up by one unless it is given."""
    inputs = agent.tree.definition.declarations.living_in("inputs")
    view: dict[str, Any] = {name: None for name, variable in inputs.items() if variable.type.optional}
    now, issued = -1, dict[str, int]()
    messages: dict[Channel, list[Call]] = {}
    for texts in _ticks(words):
        now = parse_value(texts.pop("now"), NUMBER, "now") if "now" in texts else now + 1
        answers = {name.removeprefix(_RESULT): texts.pop(name) for name in list(texts) if name.startswith(_RESULT)}
        if stray := [name for name in answers if name not in issued]:
            raise unknown("no earlier tick has issued the command", stray[0], issued)
        _receive(agent, messages, texts)
        _assign(agent, view, texts)
        if missing := [f"  {name}=...  ({variable.type})" for name, variable in inputs.items() if name not in view]:
            raise Error("\n".join([f"{agent.tree.name} also needs these inputs:", *missing]))
        plan = agent.tick(view, now, {issued[name]: answer for name, answer in answers.items()})
        issued |= {key: command.id for command in plan.commands for key in (command.name, str(command.id))}


def _ticks(words: Iterable[str]) -> list[dict[str, str]]:
    groups: list[list[str]] = [[]]
    for word in words:
        if word == "then":
            groups.append([])
        else:
            groups[-1].append(word)
    return list(map(assignments, groups))


def _receive(agent: Agent, messages: dict[Channel, list[Call]], texts: dict[str, str]) -> None:
    """Take `orders=[{March: {x: 3}}]`, which stands for all of them, and `orders.March={x: 3}`, for one type."""
    declared, problems = agent.tree.definition.declarations, Problems()
    for name in list(texts):
        word, _, subject = name.partition(".")
        if word not in _CHANNELS or name in declared.variables or name in declared.unread:
            continue
        item, channel = parse(Source(name, texts.pop(name)), problems), _CHANNELS[word]
        if subject:
            at = (item.source, 1, 1, 1)
            item = Items(*at, [Mapping(*at, {subject: one}, {subject: Scalar(*at, subject)}) for one in listed(item)])
            if subject not in declared.types:
                raise unknown(f"{agent.tree.name} has no type", subject, declared.types)
        others = [one for one in messages.get(channel, ()) if subject and one.name != subject]
        messages[channel] = others + read_received(item, declared.types, Values.of(declared, problems))
        problems.raise_any()
    deliver(agent.team.mailboxes, agent.id, messages)


def _assign(agent: Agent, view: dict[str, Any], texts: dict[str, str]) -> None:
    variables = agent.tree.definition.declarations.variables
    homes = {"inputs": view, "blackboard": agent.blackboard, "team": agent.team.blackboard}
    for name, text in texts.items():
        if name in agent.tree.definition.declarations.unread:
            continue
        if not (variable := variables.get(name)):
            known = [other for other, variable in variables.items() if variable.home in homes]
            raise unknown(f"{agent.tree.name} has no input", name, [*known, "now", *_CHANNELS])
        if variable.home not in homes:
            raise Error(f"{name} is a constant; change it with --set {name}={text}")
        homes[variable.home][name] = parse_value(text, variable.type, name)
