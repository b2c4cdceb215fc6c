"""Values that many ticks have in common are stored once, and stand in pages as references."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import Annotated, Any
from weakref import WeakValueDictionary

from msgspec import Meta, Raw, convert, msgpack
from msgspec.msgpack import Ext

from bt.language.limits import VALUE_SIZE
from bt.recording.frames import encode, fitting
from bt.state.agent_state import Answers
from bt.state.encoding import decode
from bt.state.tables import Edited, Log, apply_writes

_VALUE, _ANSWERS, _EDITED = range(10, 13)
_SHAREABLE = frozenset({bytes, list, tuple, dict, Answers, Edited})
_SMALL, _LARGE = 24, 1_000
"""Sizes in bytes: one between these is stored apart only once it has been met twice."""
_WRITES_A_PIECE = 128
_MOST_REMEMBERED = 20_000
_Writes = list[Annotated[list[Any], Meta(min_length=1, max_length=2)]]


class Sharer:
    """It keeps nothing alive between flushes: values are known by identity within one, and by a hash after it."""

    def __init__(self) -> None:
        self._count = 0
        self._numbers: dict[bytes, int] = {}
        self._met: dict[int, tuple[Any, Raw, bool]] = {}
        self._pieces: list[Raw] = []

    def referring(self, values: Iterable[Any]) -> list[Any]:
        return [
            self._stand_in(value) if type(value) in _SHAREABLE and (type(value) is Edited or value) else value
            for value in values
        ]

    def new_pieces(self) -> list[Raw]:
        """Ends a flush."""
        pieces, self._pieces, self._met = self._pieces, [], {}
        return pieces

    def _stand_in(self, value: Any) -> Raw | Ext:
        if type(value) is Edited:
            if id(log := value.log) not in self._met or self._met[id(log)][0][1] < value.count:
                writes = log.writes[:]
                pieces = [writes[at : at + _WRITES_A_PIECE] for at in range(0, len(writes), _WRITES_A_PIECE)]
                numbers = encode([self._number(encode(piece)) for piece in (log.base, *pieces)])
                self._met[id(log)] = (log, len(writes)), encode(self._number(numbers)), True
            return Ext(_EDITED, msgpack.encode((self._met[id(log)][1], value.count)))
        _, data, settled = met = self._met.get(id(value)) or (None, encode(value), False)
        if not settled:
            is_batch = type(value) is Answers
            if settled := is_batch or len(data) >= (_LARGE if met[0] is None else _SMALL):
                data = encode(Ext(_ANSWERS if is_batch else _VALUE, msgpack.encode(self._number(data))))
            self._met[id(value)] = value, data, settled or len(data) < _SMALL
        return data

    def _number(self, data: Raw) -> int:
        if (number := self._numbers.pop(key := blake2b(data, digest_size=16).digest(), None)) is None:
            self._pieces.append(fitting(data))
            number, self._count = self._count, self._count + 1
            if len(self._numbers) > _MOST_REMEMBERED:
                self._numbers = dict(list(self._numbers.items())[_MOST_REMEMBERED // 2 :])
        self._numbers[key] = number
        return number


class SharedValues:
    def __init__(self, piece: Callable[[int], Raw]) -> None:
        self._value = lru_cache(512)(lambda number: decode(piece(number)))
        self._log = lru_cache(64)(self._read_log)
        self._in_use: WeakValueDictionary[int, Log] = WeakValueDictionary()

    def resolved(self, values: Iterable[Any]) -> list[Any]:
        """Raises `ValueError`, `TypeError` or `IndexError` if a reference is damaged."""
        return [self._resolved(value) if type(value) is Ext else value for value in values]

    def _resolved(self, reference: Ext) -> Any:
        if reference.code == _EDITED:
            number, count = msgpack.decode(reference.data, type=tuple[int, int])
            if not 0 <= count <= len((log := self._log(number)).writes):
                raise ValueError("a table has too few writes")
            return Edited(log, count)
        value = self._value(msgpack.decode(reference.data, type=int))
        return Answers(value) if reference.code == _ANSWERS else value

    def _read_log(self, number: int) -> Log:
        if log := self._in_use.get(number):
            return log
        base, *pieces = self._value(number)
        if len(pieces) * _WRITES_A_PIECE > 2 * VALUE_SIZE + 1000:
            raise ValueError("a table has too many writes")
        writes = [write for piece in pieces for write in self._value(piece)[:_WRITES_A_PIECE]]
        # The table is built only when somebody wants it, so it must be sure to build.
        if type(table := self._value(base)) is not dict:
            raise ValueError("a table is malformed")
        apply_writes({}, convert(writes, _Writes))
        return self._in_use.setdefault(number, Log(table, writes))
