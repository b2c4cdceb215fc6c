from typing import Any, ClassVar

from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.lowering.builder import Builder, Kind
from bt.lowering.code import SUCCESS, lines
from bt.lowering.events import Sent
from bt.lowering.shapes import Shape
from bt.nodes.messages import read_subject, worded
from bt.state.mailboxes import AgentId, Channel, Message
from bt.text import brief

_STEPS_A_MESSAGE = 50  # the team keeps each one, and saves it
_ADDRESS = {
    "to": Field("expression", "An agent's id, a list of ids, or none for nobody.", required=True),
    "with": Field("expressions", "The type's fields."),
}


class Send(Kind):
    flow = "instant"
    channel: ClassVar[Channel]

    def read(self, node: NodeReader) -> None:
        self.subject = read_subject(node, node.values[self.key])
        if "to" in node.values:
            self.to = node.expression("to")
            one = self.to.type.element if self.to.type.form == "list" else self.to.type
            if one.form in ("bool", "list", "table"):
                node.problem("to", f"'to' takes an agent's id or a list of ids, not {self.to.type}")
        fields = self.subject.fields
        optional = [name for name, kind in (fields or {}).items() if kind.optional]
        self.arguments = node.arguments(f"the {self.key} '{self.subject}'", fields, optional)

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        values = {name: b.value(term) for name, term in self.arguments.items()}
        content = "".join(f"{b.constant(name)}: {values.get(name)}, " for name in self.subject.fields or ())
        varying = {name: term.type for name, term in self.arguments.items() if term.op != "literal"}
        gists = (b.gist(f"content[{b.constant(name)}]", kind) for name, kind in varying.items())
        to = b.call(_recipients, b.value(self.to))
        return b.leaf(
            lines(
                f"to = {b.spend(to, _STEPS_A_MESSAGE)}",
                f"content = {{{content}'sender': $agent.id}}",
                f"{b.outbox()} += {b.call(self._messages, 'to', 'content')}",
                b.decide(b.gist("to"), *gists),
                b.note(self._sent, "to", "content"),
                f"r = {SUCCESS}",
            )
        )

    def _messages(self, to: list[AgentId], content: dict[str, Any]) -> list[Message]:
        return [Message(one, self.channel, self.subject.name, content, self.subject.structure) for one in to]

    def _sent(self, to: list[AgentId], content: dict[str, Any]) -> Sent:
        [message] = worded((self.subject.name, content))
        text = f"the {self.channel} {message} to {brief(to).strip('[]') or 'nobody'}"
        return Sent(self._messages(to, content), text)


class Order(Send):
    """Gives other agents of the team a standing order, for them to `obey`, and succeeds.

    ```yaml
    order: March
    to: squad
    with: {x: 30}
    ```

    It arrives when this tick ends, and stands until this agent gives them another of the type, or is closed.
    Giving the same order again changes nothing.
    """

    channel = "order"
    fields = {"order": Field("text", "A type declared under `types`.", names="types"), **_ADDRESS}


class Report(Send):
    """Tells other agents of the team how things stand, for them to read with `reports`, and succeeds.

    ```yaml
    report: Status
    to: superior
    with: {health: health}
    ```

    It arrives when this tick ends, and stands until this agent sends them another of the type, or is closed.
    """

    channel = "report"
    fields = {"report": Field("text", "A type declared under `types`.", names="types"), **_ADDRESS}


def _recipients(to: Any) -> list[AgentId]:
    if type(to) is str or type(to) is int:
        return [to]
    recipients = [one for one in (to if isinstance(to, list) else [to]) if one is not None]
    for one in recipients:
        if type(one) not in (str, int):
            raise TypeError(f"{brief(one)} is not an agent's id")
    return recipients
