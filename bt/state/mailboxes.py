"""Orders and reports between the agents of a team."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

AgentId = str | int
Channel = Literal["order", "report"]


class Message(NamedTuple):
    to: AgentId
    channel: Channel
    subject: str
    """The name of its type."""
    content: dict[str, Any]
    """Its fields and its `sender`. Records of ticks share it, so it is never changed."""


class Mailboxes:
    """Keeps each sender's latest message on each subject to each agent.

    An agent reads only its own box, so neither its tick nor its record grows with the size of the team.
    """

    __slots__ = ("_boxes", "_sent")

    def __init__(self) -> None:
        self._boxes: dict[AgentId, dict[tuple[Channel, str], dict[AgentId, dict[str, Any]]]] = {}
        self._sent: dict[AgentId, set[AgentId]] = {}

    def __iter__(self) -> Iterator[Message]:
        for to, box in self._boxes.items():
            for (channel, subject), contents in box.items():
                yield from (Message(to, channel, subject, content) for content in contents.values())

    def deliver(self, messages: Iterable[Message]) -> None:
        for to, channel, subject, content in messages:
            sender = content["sender"]
            contents = self._boxes.setdefault(to, {}).setdefault((channel, subject), {})
            # A changed order goes to the end, as the latest. Reports keep their places, for steady lists.
            if channel == "order" and contents.get(sender, content) != content:
                del contents[sender]
            contents[sender] = content
            self._sent.setdefault(sender, set()).add(to)

    def read(self, to: AgentId, channel: Channel, subject: str) -> list[dict[str, Any]]:
        box = self._boxes.get(to)
        return [*contents.values()] if box and (contents := box.get((channel, subject))) else []

    def forget(self, who: AgentId) -> None:
        """Drop the messages to and from an agent that is gone."""
        for sender in {sender for contents in self._boxes.pop(who, {}).values() for sender in contents}:
            self._sent[sender].discard(who)
        for to in self._sent.pop(who, ()):
            for contents in self._boxes[to].values():
                contents.pop(who, None)
            if not any(self._boxes[to].values()):
                del self._boxes[to]
