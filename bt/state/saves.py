"""The envelope of a save, and values as JSON can hold them."""

import json
import reprlib
import zlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec

from bt.errors import SaveError
from bt.language.values import SCALARS
from bt.migrations.saves import read_numbers
from bt.plan import Command

VERSION = 2
T = TypeVar("T")
_EXACT = 10**14  # doubles hold 15 digits, and some JSON writers print 14


def exact(content: Any) -> Any:
    """JSON data whose numbers survive a library that has only doubles.

    A bare whole number is a small int. A large one, or a float such as 1.0, is written `{"$number": "1.0"}`.
    """

    def integer(text: str) -> Any:
        return number if -_EXACT < (number := int(text)) < _EXACT else {"$number": text}

    def fraction(text: str) -> Any:
        return {"$number": text} if (number := float(text)).is_integer() else number

    def escaped(table: dict[str, Any]) -> Any:
        return {f"${key}" if key.startswith("$") else key: item for key, item in table.items()}

    text = json.dumps(msgspec.to_builtins(content), allow_nan=False)
    return json.loads(text, parse_int=integer, parse_float=fraction, object_hook=escaped if '"$' in text else None)


def seal(what: str, data: Any) -> dict[str, Any]:
    """A save of `exact` data, which names its format and version and carries a checksum."""
    checksum = _checksum(json.dumps(data, allow_nan=False))
    return {"format": f"bt {what}", "version": VERSION, "checksum": checksum, "data": data}


def unseal(what: str, saved: object, shape: type[T], upgrade: Callable[[Any], Any] = lambda data: data) -> T:
    """The content of a save, or `SaveError`. `upgrade` brings that of version 1 up to date."""
    if not (isinstance(saved, Mapping) and isinstance(name := saved.get("format"), str) and name.startswith("bt ")):
        raise SaveError(f"this is not a saved {what}")
    if name != f"bt {what}":
        raise SaveError(f"this is a saved {name[3:40]}, not a saved {what}")
    if (version := saved.get("version")) not in (1, VERSION):
        raise SaveError(f"this save is of version {reprlib.repr(version):.20}, and this bt reads up to {VERSION}")
    try:
        text = json.dumps(saved.get("data"), allow_nan=False)
        if saved.get("checksum") != _checksum(text):
            raise ValueError("its checksum does not match")
        if version == 1:
            return msgspec.convert(upgrade(read_numbers(text, rewritten=isinstance(version, float))), shape)
        data = json.loads(text, parse_float=_bare, object_hook=_unescaped if '"$' in text else None)
        return msgspec.convert(data, shape)
    except (ValueError, TypeError, LookupError, SyntaxError, RecursionError, msgspec.ValidationError) as error:
        raise SaveError(f"this saved {what} is damaged: {error}") from None


def pack(value: Any) -> Any:
    """Tables become lists of pairs: JSON would turn number keys into text, and may reorder them."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, Command):
        return {"command": [value.name, pack(value.args), value.id]}
    if isinstance(value, dict):
        return {"table": [[key, pack(item)] for key, item in value.items()]}
    return [pack(item) for item in value] if isinstance(value, list | tuple) else value


def unpack(data: Any) -> Any:
    if type(data) in SCALARS:
        return data
    try:
        match data:
            case {"command": [str(name), {"table": _} as args, int(number)]}:
                return Command(name, unpack(args), number)
            case {"table": pairs}:
                return {key: unpack(item) for key, item in pairs}
            case dict():
                raise ValueError
            case list():
                return [unpack(item) for item in data]
    except (TypeError, ValueError, RecursionError):
        raise SaveError("this save is damaged: it holds a malformed value") from None
    return data


def _bare(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number


def _unescaped(table: dict[str, Any]) -> Any:
    if "$number" in table:
        return msgspec.json.decode(table["$number"], type=int | float)
    return {key.removeprefix("$"): item for key, item in table.items()}


def _checksum(text: str) -> int:
    # Other languages' JSON writers reorder keys and write 1.0 as 1, and the save must survive that.
    same_everywhere = json.loads(text, parse_int=float, parse_float=_number)
    return zlib.crc32(json.dumps(same_everywhere, sort_keys=True).encode())


def _number(text: str) -> float:
    return float(text) + 0.0  # which also drops the sign of -0.0
