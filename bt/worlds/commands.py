"""Reading a tree's command as one of a world's own structs, whose class names it: `KeepStation` is `keep_station`."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

import msgspec

from bt.matches.world import Rejected
from bt.plan import Command

T = TypeVar("T")


def by_name(kinds: Iterable[type[T]]) -> dict[str, type[T]]:
    return {re.sub(r"\B(?=[A-Z])", "_", kind.__name__).lower(): kind for kind in kinds}


def read_command(command: Command, role: str, known: Mapping[str, type[T]], *, strict: bool = True) -> T:
    """Raises `Rejected` unless it is well formed, and one of those `known` to the role."""
    if command.name not in known:
        raise Rejected(f"a {role} cannot {command.name}; its commands are: {', '.join(known) or 'none'}")
    try:
        return msgspec.convert(command.args, known[command.name], strict=strict)
    except msgspec.ValidationError as error:
        raise Rejected(f"bad arguments for {command.name}: {error}") from None
