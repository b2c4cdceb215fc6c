"""Orders and reports between the agents of a team."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct

AgentId = str | int
Channel = Literal["order", "report"]


class Message(Struct, gc=False):
    to: AgentId
    channel: Channel
    subject: str
    """The name of its type."""
    content: dict[str, Any]
    """Its fields and its `sender`. Records of ticks share it, so it is never changed."""
    fits: str = ""
    """The `structure` of a type that the content is known to fit."""


class Mailboxes:
    """Keeps each sender's latest message on each subject to each agent.

    An agent reads only its own box, so neither its tick nor its record grows with the size of the team.
    """

    __slots__ = ("_boxes", "_sent")

    def __init__(self) -> None:
        self._boxes: dict[AgentId, dict[tuple[Channel, str], dict[AgentId, Message]]] = {}
        self._sent: dict[AgentId, set[AgentId]] = {}

    def __iter__(self) -> Iterator[Message]:
        return (message for box in self._boxes.values() for latest in box.values() for message in latest.values())

    def deliver(self, messages: Iterable[Message]) -> None:
        for message in messages:
            sender = message.content["sender"]
            latest = self._boxes.setdefault(message.to, {}).setdefault((message.channel, message.subject), {})
            if not (earlier := latest.get(sender)):
                self._sent.setdefault(sender, set()).add(message.to)
            elif message.channel == "order" and earlier.content != message.content:
                del latest[sender]  # a changed order goes to the end; reports keep their places, for steady lists
            latest[sender] = message

    def read(self, to: AgentId, channel: Channel, subject: str) -> Iterable[Message]:
        box = self._boxes.get(to)
        return latest.values() if box and (latest := box.get((channel, subject))) else ()

    def forget(self, who: AgentId) -> None:
        """Drop the messages to and from an agent that is gone."""
        for sender in {sender for latest in self._boxes.pop(who, {}).values() for sender in latest}:
            self._sent[sender].discard(who)
        for to in self._sent.pop(who, ()):
            for latest in self._boxes[to].values():
                latest.pop(who, None)
            if not any(self._boxes[to].values()):
                del self._boxes[to]
