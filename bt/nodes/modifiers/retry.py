from bt.language.definition import Field
from bt.lowering.code import FAILURE
from bt.nodes.modifiers.attempts import Attempts


class Retry(Attempts):
    """Runs the node again after each failure, one attempt a tick; succeeds as soon as an attempt does."""

    again_after = FAILURE
    fields = {"retry": Field("expression", "Attempts in all, or `forever`.", ("forever",))}
