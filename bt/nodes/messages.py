"""What the nodes that send and read orders and reports have in common."""

from typing import Any

from bt.hints import suggest
from bt.language.document import Item, as_text
from bt.language.reader import NodeReader
from bt.language.types import ANY, Type
from bt.language.values import Misfit, convert
from bt.lowering.builder import Builder
from bt.lowering.code import lines
from bt.lowering.events import Received
from bt.state.agent_state import AgentState
from bt.state.mailboxes import Channel, Message
from bt.text import calls, listing


def read_subject(node: NodeReader, item: Item) -> Type:
    """The declared type that a message is of; `ANY`, after a problem, if there is none."""
    name, types = as_text(item, "the type", node.problems).strip(), node.declarations.types
    node.scope.context.used.add(name)
    if name not in types:
        node.problems.add(item.place, f"unknown type '{name}'", suggest(name, types) or "declare it under 'types'")
    elif types[name].fields is None:
        node.problems.add(item.place, f"{name} has no fields", "declare it as a record, such as {target: text}")
    elif "sender" in (types[name].fields or ()):
        node.problems.add(item.place, f"{name} has a field 'sender', which is filled in for you", "leave it out")
    else:
        return types[name]
    return ANY


def as_received(subject: Type) -> Type:
    return ANY if subject is ANY else Type("table", fields={**(subject.fields or {}), "sender": ANY})


def fetch(b: Builder, into: str, channel: Channel, subject: Type) -> str:
    """Code that reads the agent's messages on the subject into a variable."""
    topic = b.constant(channel), b.constant(subject.name)
    question = b.constant(_waiting), *topic, b.constant(subject)
    return lines(f"{into} = $agent.ask({', '.join(question)})", b.note(Received, *topic, into))


def _waiting(agent: AgentState, channel: Channel, subject: str, kind: Type) -> list[dict[str, Any]]:
    messages = agent.team.mailboxes.read(agent.id, channel, subject)
    return [one.content if one.fits == kind.structure else _checked(one, kind) for one in messages] if messages else []


def _checked(message: Message, kind: Type) -> dict[str, Any]:
    """The content of a message that has been saved, or whose sender declares the type otherwise."""
    content, fields = message.content, kind.fields or {}
    what = f"the {message.subject} {message.channel} from {content['sender']}"
    for name, field in fields.items():
        if name not in content:
            raise ValueError(f"{what} has no {listing((repr(name) for name in fields if name not in content), 'or')}")
        try:
            if field is not ANY and (value := convert(content[name], field, name)) is not content[name]:
                content = content | {name: value}
        except Misfit as misfit:
            raise ValueError(f"in {what}, {misfit}") from None
    return content


def worded(*messages: tuple[str, dict[str, Any]]) -> list[str]:
    """Each subject with its content: `Move(x=3)`."""
    return calls([(subject, {k: v for k, v in content.items() if k != "sender"}) for subject, content in messages])
