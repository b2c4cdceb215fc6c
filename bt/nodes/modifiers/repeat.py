from bt.language.definition import Field
from bt.lowering.code import SUCCESS
from bt.nodes.modifiers.attempts import Attempts


class Repeat(Attempts):
    """Runs the node again after each success, one attempt a tick; fails as soon as an attempt does."""

    again_after = SUCCESS
    fields = {"repeat": Field("expression", "Attempts in all, or `forever`.", ("forever",))}
