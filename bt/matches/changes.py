"""Changes to a match, as the command line gives them and can be given them again."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import yaml

from bt.errors import Error, unknown
from bt.matches.setup import Setup

Option = Literal["flavour", "tree", "set", "setting", "seats"]
_ORDER: list[Option] = ["flavour", "tree", "set", "setting", "seats"]
_BARE = re.compile(r"(?!(true|false|none|null)$)[a-z]\w*([-/][a-z]\w*)*", re.IGNORECASE | re.ASCII)


class Change(NamedTuple):
    option: Option
    name: str
    """A setting; a flavour's side; or a role or constant, as `NAME` or `SIDE.NAME`. The side defaults to the first."""
    value: Any

    @property
    def side(self) -> str:
        return self.name if self.option == "flavour" else self.name.rpartition(".")[0]

    @property
    def key(self) -> str:
        """The role or constant."""
        return "" if self.option == "flavour" else self.name.rpartition(".")[2]

    def made_to(self, side: str) -> "Change":
        return self._replace(name=f"{side}.{self.key}" if self.key else side)

    @property
    def text(self) -> str:
        """The value, as it is typed."""
        if self.option == "seats":
            return ",".join(self.value)
        return literal(self.value) if self.option in ("set", "setting") else str(self.value)

    def words(self) -> list[str]:
        return [f"--{self.option}", f"{self.name}={self.text}" if self.name else self.text]


def as_words(changes: Iterable[Change]) -> list[str]:
    return [word for change in changes for word in change.words()]


def changed(setup: Setup, changes: Iterable[Change]) -> Setup:
    """Flavours are seated first, so that trees and constants change them."""
    flavours = setup.flavours | setup.sides
    for change in sorted(changes, key=lambda change: _ORDER.index(change.option)):
        match change.option:
            case "flavour":
                if change.value not in flavours:
                    raise unknown(f"{setup.name}: there is no flavour", change.value, flavours)
                setup = setup.seated(setup.sides | {_side(setup, change.side): flavours[change.value]})
            case "tree":
                setup = setup.with_tree(change.key, change.value, _side(setup, change.side))
            case "set":
                setup = setup.with_constants({change.key: change.value}, _side(setup, change.side))
            case "setting":
                setup = setup.with_settings({change.name: change.value})
            case "seats":
                if len(set(change.value)) < len(change.value):
                    raise Error(f"{setup.name}: a side cannot have two seats, as in '{change.text}'")
                setup = setup.seated({name: setup.sides[name] for name in (_side(setup, one) for one in change.value)})
    return setup


def _side(setup: Setup, name: str) -> str:
    if name and name not in setup.sides:
        raise unknown(f"{setup.name}: there is no side", name, setup.sides)
    return name or next(iter(setup.sides))


def literal(value: Any) -> str:
    """A value in one line of YAML that reads back as exactly that value."""
    match value:
        case None | bool():
            return str(value).lower()
        case str():
            if _BARE.fullmatch(value):
                return value
            return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=2**30).strip()
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
        case Mapping():
            return f"{{{', '.join(f'{literal(key)}: {literal(item)}' for key, item in value.items())}}}"
    return repr(value)
