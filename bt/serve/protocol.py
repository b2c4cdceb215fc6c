"""The JSON Lines that `bt serve` reads and writes."""

import codecs
import json
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedIOBase
from typing import Any

import msgspec
from msgspec import Raw, Struct
from py_trees.common import Status

from bt.errors import Error, unknown
from bt.matches.world import JsonPiece, Table
from bt.plan import Command
from bt.state.team import AgentId

MAX_LINE_BYTES = 64_000_000
_CHUNK_BYTES = 1 << 16  # a pipe holds no more, and a larger buffer would need fresh pages at each read
TeamName = str | int


class UsualRequest(Struct, forbid_unknown_fields=True, gc=False):
    """The keys that a game sends in every frame."""

    agent: AgentId | None = None
    team: TeamName | None = None
    tree: str | None = None
    now: int | float | None = None
    view: dict[str, Any] | None = None
    results: Table | None = None
    set: Table | None = None
    close: bool = False


class TickReply(Struct, omit_defaults=True, gc=False):
    agent: AgentId
    status: Status
    commands: tuple[Command, ...]
    cancelled: tuple[Command, ...]
    says: str
    blackboard: dict[str, Any] | None = None


class Request(UsualRequest, gc=False):
    see: Table | None = None
    agents: list[Raw] | None = None
    """Each is read in its turn, so that a bad one does not stop the rest."""
    terrain: list[str] | None = None
    pieces: list[JsonPiece] | None = None
    restore: dict[str, Any] | None = None
    report: bool = False
    why: str | None = None
    tick: int | None = None
    save: bool = False
    reload: bool = False


class _UsualFrame(Request, gc=False):
    """Reading all its requests at once is quicker."""

    agents: list[UsualRequest] | None = None  # type: ignore[assignment]


Line = bytes | Raw | UsualRequest
"""A line of the input, or one of a frame's requests."""


class BadLine(Error):
    def __init__(self, message: object, agent: object = None) -> None:
        super().__init__(message)
        self.agent = agent if isinstance(agent, str | int) else None


_decode = msgspec.json.Decoder(Request).decode
_decode_frame = msgspec.json.Decoder(_UsualFrame).decode
_decode_usual = msgspec.json.Decoder(UsualRequest).decode
_encode = msgspec.json.Encoder().encode


def batches(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """The whole lines that have arrived. An overlong one is cut just past the limit, so it is never held whole."""
    partial = bytearray()
    while chunk := stream.read1(_CHUNK_BYTES):
        lines = chunk.split(b"\n")
        partial += lines[0][: MAX_LINE_BYTES + 1 - len(partial)]
        if len(lines) > 1:
            lines[0], partial = bytes(partial), bytearray(lines.pop())
            yield lines
    if partial:
        yield [bytes(partial)]


def read_usual(line: bytes | Raw) -> UsualRequest:
    """Raises `ValueError` for any other line."""
    if len(line) > MAX_LINE_BYTES:
        raise ValueError
    return _decode_usual(line)


def read_request(line: Line) -> Request:
    if isinstance(line, UsualRequest):
        return Request(**msgspec.structs.asdict(line))
    if len(line) > MAX_LINE_BYTES:
        raise BadLine(f"the line is over the limit of {MAX_LINE_BYTES:,} bytes")
    line = bytes(line).removeprefix(codecs.BOM_UTF8)
    with suppress(ValueError, RecursionError):
        return _decode_frame(line)
    try:
        return _decode(line)
    except (ValueError, RecursionError) as error:
        raise _explain(line, error) from None


def _explain(line: bytes, error: Exception) -> BadLine:
    try:
        data = msgspec.json.decode(line)
    except RecursionError:
        return BadLine("the line is nested too deeply")
    except ValueError as cause:
        return BadLine(f"each line must be one JSON object, in UTF-8: {cause if line.strip() else 'it is empty'}")
    if not isinstance(data, dict):
        return BadLine('each line must be one JSON object, such as {"agent": "truck-3", "view": {...}}')
    for key in data:
        if key not in Request.__struct_fields__:
            return BadLine(unknown("a request has no key", key[:100], Request.__struct_fields__), data.get("agent"))
    return BadLine(error, data.get("agent"))


def write_reply(reply: TickReply | dict[str, Any]) -> bytes:
    try:
        return _encode(reply)
    except (UnicodeError, TypeError):  # half a surrogate pair, or a table keyed by true, false or none
        return json.dumps(reply, default=_plain).encode()


def _plain(value: Struct | Status) -> object:
    if isinstance(value, Status):
        return value.value
    return {key: item for key, item in msgspec.structs.asdict(value).items() if item is not None}
