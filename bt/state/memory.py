"""Declared memory as the game sees it."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

from bt.errors import Error
from bt.language.types import Type
from bt.language.values import Misfit, convert, copied
from bt.text import suggest


class UnknownKeyError(Error, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Memory(MutableMapping[str, Any]):
    """Values go in and out as copies, checked against their types, so nothing can change them in place."""

    __slots__ = ("_read", "_types", "_write")

    def __init__(
        self, types: Mapping[str, Type], read: Callable[[str], Any], write: Callable[[str, Any], None]
    ) -> None:
        self._types, self._read, self._write = types, read, write

    def __getitem__(self, key: str) -> Any:
        self._type(key)
        return copied(self._read(key))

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
