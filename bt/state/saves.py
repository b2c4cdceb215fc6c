"""The envelope of a save, and values as JSON can hold them."""

import json
import zlib
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from bt.errors import SaveError
from bt.plan import Command

VERSION = 1
T = TypeVar("T")
_PLAIN = frozenset({int, float, str, bool, type(None)})


def seal(what: str, content: Any) -> dict[str, Any]:
    """Plain JSON data that names its format and version, and carries a checksum."""
    text = json.dumps(msgspec.to_builtins(content), allow_nan=False)
    return {"format": f"bt {what}", "version": VERSION, "checksum": _checksum(text), "data": json.loads(text)}


def unseal(what: str, saved: object, shape: type[T]) -> T:
    """The content of a save, or `SaveError`."""
    if not isinstance(saved, Mapping) or not str(saved.get("format")).startswith("bt "):
        raise SaveError(f"this is not a saved {what}")
    if saved["format"] != f"bt {what}":
        raise SaveError(f"this is a saved {saved['format'][3:40]}, not a saved {what}")
    if saved.get("version") != VERSION:
        raise SaveError(f"this save is of version {saved.get('version')!r:.20}, and this bt reads up to {VERSION}")
    try:
        if saved.get("checksum") != _checksum(json.dumps(saved.get("data"), allow_nan=False)):
            raise ValueError("its checksum does not match")
        return msgspec.convert(saved["data"], shape)
    except (ValueError, TypeError, KeyError, RecursionError, msgspec.ValidationError) as error:
        raise SaveError(f"this saved {what} is damaged: {error}") from None


def pack(value: Any) -> Any:
    """Tables become lists of pairs: JSON would turn number keys into text, and may reorder them."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, Command):
        return {"command": [value.name, pack(value.args), value.id]}
    if isinstance(value, dict):
        return {"table": [[key, pack(item)] for key, item in value.items()]}
    return [pack(item) for item in value] if isinstance(value, list | tuple) else value


def unpack(data: Any) -> Any:
    if type(data) in _PLAIN:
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


def _checksum(text: str) -> int:
    # Other languages' JSON writers reorder keys and write 1.0 as 1, and the save must survive that.
    same_everywhere = json.loads(text, parse_int=float, parse_float=_number)
    return zlib.crc32(json.dumps(same_everywhere, sort_keys=True).encode())


def _number(text: str) -> float:
    return float(text) + 0.0  # which also drops the sign of -0.0
