"""Reading a game's value of a declared type, for a tree and for its record.

`convert` says what fits a type, and words the errors. All else here is a quicker way to the same result.
"""

import marshal
from collections.abc import Callable
from operator import countOf
from typing import Any

import msgspec

from bt.language.cache import Cache, Packed
from bt.language.schemas import Schema
from bt.language.types import Type
from bt.language.values import MISSING, convert

_cache = Cache()
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder().decode
_EMPTY: Packed = [], _encode([])


def reader(kind: Type, name: str) -> Callable[[Any], Packed]:
    """A function that gives `convert(value, kind, name)` and its MessagePack, or raises `Misfit`.

    Values that convert alike get the very same two objects, from any reader, for as long as the cache holds them.
    """
    schema = Schema(kind)
    copy, is_list = schema.copier(), kind.form in ("list", "any")
    recent, keep = _cache.recent, _cache.keep
    # `to_builtins` is the quicker, but takes a key of a subclass of str for what it prints as.
    has_keys = schema.has_keys

    def read(value: Any) -> Packed:
        if is_list and type(value) is list and not value:
            return _EMPTY
        try:
            packed = _encode(checked := copy(value))
        except Exception:
            packed = b""
        if not packed:
            packed = _encode(checked := convert(value, kind, name))
        return recent(packed) or keep(packed, (_decode(packed) if has_keys else msgspec.to_builtins(checked), packed))

    def read_untyped(value: Any) -> Packed:
        """Only `convert` can copy what has no declared type, so it pays to look first for the value as given."""
        if known := recent(key := (kind, _marshalled(value))):
            return known
        known = read(value)
        # marshal writes a NumPy value as bare bytes, so it is exact only for what was plain data already.
        return keep(key, known) if key[1] == _marshalled(known[0]) else known

    if kind.open:
        return read_untyped
    return _comparing(read, kind.element) if schema.row_width else read


def _comparing(read: Callable[[Any], Packed], row: Type) -> Callable[[Any], Packed]:
    """A reader of flat records that first tries its last answer, as a crowd is often given one list of dicts."""
    loose = [name for name, field in (row.fields or {}).items() if field.form in ("number", "bool")]
    last: tuple[object, Packed] = MISSING, _EMPTY

    def read_rows(value: Any) -> Packed:
        nonlocal last
        trusted, known = last
        if not _matches(value, known, trusted):
            last = MISSING, (known := read(value))
        elif trusted is MISSING:  # its first match: trust that list if it has no value that `==` could confuse
            fractional = all(one[name] is None or one[name] % 1 for one in known[0] for name in loose)
            last = value if fractional else None, known
        return known

    return read_rows


def _matches(value: Any, known: Packed, trusted: object) -> bool:
    """`==` confuses 1, 1.0 and true, so any list but the trusted one must also encode alike."""
    plain, packed = known
    try:
        if type(value) is not list or value != plain:
            return False
        return value is trusted or (countOf(map(type, value), dict) == len(value) and _encode(value) == packed)
    except Exception:  # an item that cannot be compared or encoded
        return False


def _marshalled(value: Any) -> bytes | None:
    """A fingerprint of any plain data. `==` would not do: it confuses 1, 1.0 and true, and ignores the keys' order."""
    try:
        return marshal.dumps(value, 2)
    except ValueError:
        return None
