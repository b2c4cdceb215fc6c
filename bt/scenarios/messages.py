"""Orders and reports in a scenario: those that the agent has, and those that it should send."""

from collections.abc import Iterator
from collections.abc import Mapping as Table

from bt.hints import suggest
from bt.language.document import Item, Mapping, as_mapping
from bt.language.types import ANY, Type
from bt.scenarios.suite import Call
from bt.scenarios.values import Values, changed, listed
from bt.state.mailboxes import AgentId, Channel, Mailboxes, Message

_NAMELESS_SENDER = "another agent"


def read_received(item: Item, types: Table[str, Type], values: Values) -> list[Call]:
    """Whole messages, each with its `sender`. Fields left out come from `defaults`, or may be none."""
    messages: list[Call] = []
    for subject, written in _messages(item, types, values):
        fields = subject.fields or {}
        given = changed({}, values.settings(written, subject.name, {**fields, "sender": ANY}))
        optional = {name: None for name, kind in fields.items() if kind.optional}
        content = {"sender": _NAMELESS_SENDER, **optional, **values.defaults.get(subject.name, {}), **given}
        for name in (name for name in fields if name not in content):
            values.problems.add(written.place, f"this {subject.name} needs '{name}'", "or give it under 'defaults'")
        if not isinstance(sender := content["sender"], str | int):
            values.problems.add(written.place, "a sender must be text or a whole number")
        elif any(other.name == subject.name and other.args["sender"] == sender for other in messages):
            values.problems.add(written.place, f"{sender} has sent a {subject.name} already", "give each a 'sender'")
        messages.append(Call(subject.name, content))
    return messages


def deliver(mailboxes: Mailboxes, who: AgentId, messages: Table[Channel, list[Call]]) -> None:
    """Put these messages from the others in place of the last."""
    for sender in {message.content["sender"] for message in mailboxes} - {who}:
        mailboxes.forget(sender)
    mailboxes.deliver(Message(who, channel, *one) for channel, given in messages.items() for one in given)


def read_sent(item: Item, types: Table[str, Type], values: Values) -> list[Call]:
    """Messages with only the fields that matter, of which `to` may be one."""
    return [
        Call(subject.name, changed({}, values.settings(written, subject.name, {"to": ANY, **(subject.fields or {})})))
        for subject, written in _messages(item, types, values)
    ]


def _messages(item: Item, types: Table[str, Type], values: Values) -> Iterator[tuple[Type, Mapping]]:
    for one in listed(item):
        if not isinstance(one, Mapping) or len(one.keys) != 1:
            hint = "write  - March: {x: 3}  with a '- ' for each"
            values.problems.add(one.place, "an order or a report is one type with its fields under it", hint)
            continue
        [(name, written)] = one.values.items()
        if name not in types:
            values.problems.add(one.keys[name].place, f"unknown type '{name}'", suggest(name, types))
        elif fields := as_mapping(written, f"the fields of '{name}'", values.problems):
            yield types[name], fields
