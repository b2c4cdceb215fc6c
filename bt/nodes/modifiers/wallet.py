from bt.hints import suggest
from bt.language.declarations import Variable
from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.language.types import NUMBER
from bt.lowering.builder import Modifier


class Wallet(Modifier):
    """Makes this child of a `split` node a wallet: each `buy` inside it pays from that memory key.

    ```yaml
    wallet: for_army
    share: 3
    buy: a tank
    price: 60
    then: {command: build_tank}
    ```
    """

    under = "split"
    fields = {
        "wallet": Field(
            "text",
            "The number, declared under `blackboard` or `team`, that holds its money.",
            names="memory",
        ),
        "share": Field("expression", "Its part of new money, against the other shares.", required=True),
    }

    def read(self, node: NodeReader) -> None:
        node.require_parent(self.under)
        name = node.text("wallet")
        memory = node.declarations.living_in("blackboard") | node.declarations.living_in("team")
        self.balance = memory.get(name) or Variable(name, "blackboard", NUMBER, node.place("wallet"))
        if name not in memory:
            hint = suggest(name, memory) or f"declare it under 'blackboard', as  {name}: 0"
            node.problem("wallet", f"unknown memory key '{name}'", hint)
        elif self.balance.type.form != "number" or self.balance.value is None:
            node.problem("wallet", f"'{name}' must start as a number to hold money", f"declare  {name}: 0")
        if "share" in node.values:
            self.share = node.number("share", low=0)
