"""Plain data as MessagePack, for the record."""

from typing import Any

import msgspec
from msgspec.msgpack import Ext

from bt.language.values import SCALARS
from bt.text import is_unicode

_WIDE_NUMBER, _BROKEN_TEXT = range(2)
GIST_ITEMS = 8

encode_usual = msgspec.msgpack.Encoder().encode
UNUSUAL = (OverflowError, UnicodeError)
"""What it raises for a whole number wider than 64 bits, or for text with half of a surrogate pair."""


class _Extension:
    """Unlike `Ext`, it can be a table's key."""

    def __init__(self, code: int, data: bytes) -> None:
        self.ext = Ext(code, data)


def encode(value: object) -> bytes:
    try:
        return encode_usual(value)
    except UNUSUAL:
        plain = _escaped(msgspec.to_builtins(value, builtin_types=(bytes, bytearray, Ext, msgspec.Raw)))
        return msgspec.msgpack.encode(plain, enc_hook=lambda extension: extension.ext)


def gist(value: Any) -> Any:
    """Enough of a value for a digest, which must take no longer than using the value did, and keep little alive."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, (list, dict)):
        if len(value) > GIST_ITEMS:
            return len(value)
        if SCALARS.issuperset(map(type, parts := tuple(value.values() if isinstance(value, dict) else value))):
            return parts
        return tuple(map(gist, parts)) if isinstance(value, dict) else (len(parts), gist(parts[0]))
    return value if isinstance(value, (str, int, float)) else None


def decode(data: Any, shape: Any = Any) -> Any:
    return msgspec.msgpack.decode(data, type=shape, ext_hook=_unescaped)


def _escaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {_escaped(key): _escaped(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(_escaped, value))
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return _Extension(_WIDE_NUMBER, value.to_bytes(value.bit_length() // 8 + 1, signed=True))
    if isinstance(value, str) and not is_unicode(value):
        return _Extension(_BROKEN_TEXT, value.encode(errors="surrogatepass"))
    return value


def _unescaped(code: int, data: memoryview) -> int | str | Ext:
    if code == _WIDE_NUMBER and len(data) < 1_000:  # Python will not print a much longer one
        return int.from_bytes(data, signed=True)
    if code == _BROKEN_TEXT:
        return str(data, errors="surrogatepass")
    return Ext(code, bytes(data))
