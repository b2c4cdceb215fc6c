"""Declared memory as the game sees it."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

from bt.errors import Error
from bt.language.types import Type
from bt.language.values import Misfit, convert, copied
from bt.state.lent import lend
from bt.text import suggest


class UnknownKeyError(Error, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Memory(MutableMapping[str, Any]):
    """Values are checked against their types and copied, since the record shares them. A change to a list or a
    table that was read from here is written back."""

    __slots__ = ("_read", "_types", "_write")

    def __init__(
        self, types: Mapping[str, Type], read: Callable[[str], Any], write: Callable[[str, Any], None]
    ) -> None:
        self._types, self._read, self._write = types, read, write

    def __getitem__(self, key: str) -> Any:
        self._type(key)
        if not isinstance(stored := self._read(key), list | dict):
            return stored

        def write_back() -> None:
            nonlocal stored
            if self._read(key) is stored:  # else the key has another value by now, and this one is the game's own
                self[key] = value
                stored = self._read(key)

        value = lend(stored, write_back)
        return value

    def stored(self, key: str) -> Any:
        return self._read(key)

    def __setitem__(self, key: str, value: Any) -> None:
        try:
            self._write(key, convert(value, self._type(key), key))
        except Misfit as misfit:
            raise Error(str(misfit)) from None

    def __delitem__(self, key: str) -> None:
        raise Error(f"'{key}' is declared by the tree, so it cannot be removed")

    def __contains__(self, key: object) -> bool:
        return key in self._types

    def __iter__(self) -> Iterator[str]:
        return iter(self._types)

    def __len__(self) -> int:
        return len(self._types)

    def __repr__(self) -> str:
        return repr(self.copy())

    def copy(self) -> dict[str, Any]:
        return {key: copied(self._read(key)) for key in self._types}

    def _type(self, key: str) -> Type:
        if key not in self._types:
            raise UnknownKeyError(
                f"there is no memory called '{key}'; {suggest(str(key), self._types) or 'declare it'}"
            )
        return self._types[key]


def with_new_entries(value: Any, old_start: Any, new_start: Any) -> Any:
    """A table's value, with the entries that an edit has added to its starting value."""
    if not all(isinstance(one, dict) for one in (value, old_start, new_start)):
        return value
    added = {key: item for key, item in new_start.items() if key not in old_start and key not in value}
    return {key: with_new_entries(item, old_start.get(key), new_start.get(key)) for key, item in value.items()} | added
