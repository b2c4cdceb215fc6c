"""Reading a game's value of a declared type, for a tree and for its record.

`convert` says what fits a type, and words the errors. All else here is a quicker way to the same result.
"""

import marshal
from collections.abc import Callable
from typing import Any

import msgspec
import ormsgpack

from bt.language import limits
from bt.language.cache import Cache, Packed
from bt.language.schemas import Schema
from bt.language.types import Type
from bt.language.values import convert

_cache = Cache()
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder().decode
_EMPTY: Packed = [], _encode([])
_ONLY_PLAIN = (
    ormsgpack.OPT_PASSTHROUGH_DATACLASS
    | ormsgpack.OPT_PASSTHROUGH_DATETIME
    | ormsgpack.OPT_PASSTHROUGH_ENUM
    | ormsgpack.OPT_PASSTHROUGH_SUBCLASS
    | ormsgpack.OPT_PASSTHROUGH_TUPLE
    | ormsgpack.OPT_PASSTHROUGH_UUID
)
"""With these it refuses all but plain data, so its bytes are a fingerprint. msgspec would write a date as text, say."""


def reader(kind: Type, name: str) -> Callable[[Any], Packed]:
    """A function that gives `convert(value, kind, name)` and its MessagePack, or raises `Misfit`.

    Values that convert alike get the very same two objects, from any reader, for as long as the cache holds them.
    """
    schema = Schema(kind)
    copy, decode, is_list = schema.copier(), msgspec.msgpack.Decoder(schema.annotation).decode, kind.form == "list"
    recent, keep, pack = _cache.recent, _cache.keep, ormsgpack.packb
    as_declared: bool | None = None
    """Whether the game gives plain data with nothing undeclared, which may be of any size and is never looked into."""

    def copied(value: Any, given: bytes = b"") -> Packed:
        try:
            packed = _encode(checked := decode(given) if 0 < len(given) <= limits.VALUE_SIZE else copy(value))
        except Exception:
            packed = b""
        if not packed:
            packed = _encode(checked := convert(value, kind, name))
        if known := recent(packed):
            return known
        if schema.row_width and packed == given and value:
            return keep(packed, ([*map(dict.copy, value)], packed))
        # `to_builtins` is the quicker, but takes a key of a subclass of str for what it prints as.
        return keep(packed, (_decode(packed) if schema.has_keys else msgspec.to_builtins(checked), packed))

    def read(value: Any) -> Packed:
        nonlocal as_declared
        if is_list and type(value) is list and not value:
            return _EMPTY
        if not as_declared:
            first = copied(value)
            if as_declared is None:
                as_declared = _equal(value, first[0])
            return first
        try:
            given = pack(value, None, _ONLY_PLAIN)
        except TypeError:
            given = b""
        if known := recent(key := (kind, given)):
            return known
        known = copied(value, given)
        as_declared = len(given) == len(known[1])
        return keep(key, known) if as_declared else known

    def read_untyped(value: Any) -> Packed:
        """Only `convert` can copy what has no declared type, so it pays to look first even for tuples and odd keys."""
        if known := recent(key := (kind, _marshalled(value))):
            return known
        known = copied(value)
        # marshal writes a NumPy value as bare bytes, so it is exact only for what was plain data already.
        return keep(key, known) if key[1] == _marshalled(known[0]) else known

    return read_untyped if kind.open else read


def _equal(value: Any, plain: Any) -> bool:
    try:
        return type(value) is type(plain) and value == plain
    except Exception:  # the game's items compare in their own way
        return False


def _marshalled(value: Any) -> bytes | None:
    """A fingerprint of any plain data. `==` would not do: it confuses 1, 1.0 and true, and ignores the keys' order."""
    try:
        return marshal.dumps(value, 2)
    except ValueError:
        return None
