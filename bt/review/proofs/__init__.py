"""`bt check --prove`: what holds for all inputs, settled by Z3."""

from importlib.util import find_spec

from bt.errors import Error

if not find_spec("z3"):
    raise Error("proofs need Z3; install it with: pip install 'bt-ladders[prove]'")

from bt.review.proofs.prover import prove

__all__ = ["prove"]
