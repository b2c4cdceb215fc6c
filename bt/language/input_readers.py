"""Reading a game's value of a declared type, for a tree and for its record.

`convert` says what fits a type, and words the errors. All else here is a quicker way to the same result.
"""

import marshal
from collections.abc import Callable
from functools import cached_property
from typing import Any

import msgspec
import ormsgpack

from bt.language import limits
from bt.language.cache import Cache, Packed
from bt.language.schemas import Schema
from bt.language.types import Type
from bt.language.values import convert, listed

_cache = Cache()
_recent, _keep = _cache.recent, _cache.keep
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder().decode
_EMPTY: Packed = [], _encode([])
_MOST_MISSES = 16
"""After so many new values in a row, a reader takes no fingerprints until one comes again."""
_UNUSUAL_READS = 20
"""A game that gives an unusual value will do so again, so the usual way is not tried for so many reads."""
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
    one = _Reader(kind, name)
    return one.read_untyped if kind.open else one.read


class _Reader:
    """It looks in the cache for a value as it is given, before it makes a checked copy."""

    def __init__(self, kind: Type, name: str) -> None:
        self._kind, self._name, self._schema = kind, name, Schema(kind)
        self._is_list, self._copy = kind.form == "list", self._schema.copier()
        self._is_plain = self._schema.is_flat
        """Whether the game has so far given plain data, with just the declared fields."""
        self._misses = self._unusual_reads = 0
        self._looks_flat = self._schema.flatness_test()
        self._last: tuple[bytes | None, Packed] = None, _EMPTY

    @cached_property
    def _decode_checked(self) -> Callable[[bytes], Any]:
        return msgspec.msgpack.Decoder(self._schema.annotation).decode

    def read(self, value: Any) -> Packed:
        if self._is_list:
            if type(value) is not list and type(value := listed(value)) is not list:
                return self._copied(value)
            if not value:
                return _EMPTY
        if self._misses > _MOST_MISSES or not self._is_plain:
            return self._copied(value)
        try:  # it has no limit on size, and a field could hold the whole game
            given = ormsgpack.packb(value, None, _ONLY_PLAIN) if self._looks_flat(value) is not False else b""
        except Exception:
            given = b""
        if given == (last := self._last)[0]:  # quicker than hashing it
            self._misses = 0
            return last[1]
        if known := _recent(key := (self._kind, given)):
            self._misses = 0
        else:
            known = self._copied(value, given)
            if len(given) != len(known[1]):
                self._is_plain = False
                return known
            known = _keep(key, known)
        self._last = given, known
        return known

    def read_untyped(self, value: Any) -> Packed:
        """Only `convert` can copy what has no declared type, so this fingerprint takes tuples and any keys too."""
        if known := _recent(key := (self._kind, _marshalled(value))):
            return known
        known = self._copied(value)
        # marshal writes a NumPy value as bare bytes, so it is exact only for what was plain data already.
        return _keep(key, known) if key[1] and marshal.loads(key[1]) == known[0] else known

    def _copied(self, value: Any, given: bytes = b"") -> Packed:
        """`given` is any fingerprint of the value, which is quicker to check than the value is."""
        packed = b""
        if self._unusual_reads > 0:
            self._unusual_reads -= 1
        else:
            try:
                checked = self._decode_checked(given) if 0 < len(given) <= limits.VALUE_SIZE else self._copy(value)
                packed = _encode(checked)
            except Exception:
                self._unusual_reads = _UNUSUAL_READS
        if not packed:
            try:
                packed = _encode(checked := self._schema.copy_unusual(value))
            except Exception:
                packed = b""
        if not packed:  # outside the `except`, so that an error has no other as its context
            packed = _encode(checked := convert(value, self._kind, self._name))
        packed = given if packed == given else packed  # which has been hashed already
        if known := _recent(packed):
            self._misses = 0
            return known
        self._misses += 1
        if packed is given and self._schema.row_width and value and not self._kind.element.optional:
            return _keep(packed, ([*map(dict.copy, value)], packed))
        # `to_builtins` is the quicker, but takes a key of a subclass of str for what it prints as.
        return _keep(packed, (_decode(packed) if self._schema.has_keys else msgspec.to_builtins(checked), packed))


def _marshalled(value: Any) -> bytes | None:
    """A fingerprint of any plain data. `==` would not do: it confuses 1, 1.0 and true, and ignores the keys' order."""
    try:
        return marshal.dumps(value)  # it writes a shared part once
    except ValueError:
        return None
