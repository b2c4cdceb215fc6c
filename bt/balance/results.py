"""The CSV file of results, which is also all that is needed to resume."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from filelock import FileLock, Timeout

from bt.balance.code import Code
from bt.balance.jobs import MatchJob, Pairing
from bt.balance.playing import MatchResult
from bt.errors import Error
from bt.matches.outputs import Format
from bt.text import listing, printable, shorten

Row = dict[str, str]
Played = list[tuple[MatchJob, Row]]

_FIRST = ["variant", "against", "seed", "seat", "result", "winner", "ticks"]
_LAST = ["error", "replay", "code", "id"]
_REQUIRED = {*_FIRST, *_LAST} - {"code"}
_RESULTS = ("win", "loss", "draw", "error")
_ID = re.compile(r"m[0-9a-f]{12}_-?[0-9]+\.")  # the full stop shows that the row was written to its end
_ERROR_WIDTH = 1000
_OVERWRITE = "choose another file, or add --overwrite to start again"
_FINGERPRINT = re.compile(r"([^\s']+)=([0-9a-f]{12})")


def _has_our_header(data: bytes) -> bool:
    """Also once a spreadsheet has saved it with other separators."""
    header = data.partition(b"\n")[0].decode("utf-8-sig", errors="replace")
    return {word.strip('"\r') for word in re.split("[,;\t]", header)} >= _REQUIRED


_RESULTS_FILE = Format("a sweep's comma-separated results", _has_our_header)
_LOCK_FILE = Format("a lock", lambda _: False)


class ResultsFile:
    """A row is appended as its match ends. Every other change replaces the file in one step.

    Windows lets nobody write to a file that a spreadsheet has open. A whole copy then stands in for it.
    """

    def __init__(self, path: Path, overwrite: bool = False, retry: bool = False) -> None:
        self.path, self._target = path, path.resolve()
        if path.suffix.lower() in (".yaml", ".yml", ".py"):
            raise Error(f"the results are CSV, so name the file {path.stem}.csv, not {path.name}")
        _RESULTS_FILE.check(path)
        self.stand_in = self._target.with_name(f"{self._target.name}.pending")
        _RESULTS_FILE.check(self.stand_in)
        self.is_held = self.stand_in.exists()
        _LOCK_FILE.check(lock := self._target.with_name(f".{self._target.name}.lock"))
        self._lock = FileLock(lock, blocking=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise Error(f"another sweep is writing {path}") from None
        try:
            self.rows: dict[str, Row] = {} if overwrite else _read(self.stand_in if self.is_held else path)
        except BaseException:
            self._unlock()
            raise
        if retry:
            self.rows = {id: row for id, row in self.rows.items() if row["result"] != "error"}
        cells = {row.get("code", "") for row in self.rows.values()}
        self._noted = {(unquote(name), digest) for text in cells for name, digest in _FINGERPRINT.findall(text)}
        """The code behind any of the rows. Each row holds it all, whichever worker played it."""
        self._varied: dict[str, None] = {}
        self._columns: list[str] = []
        """Of the file, once it has been written from here."""
        self._expected: dict[str, None] = {}

    @property
    def code(self) -> Code:
        return dict(sorted(self._noted))

    def refuse_other_code(self, code: Code) -> None:
        if changed := sorted(name for name, digest in self._noted if code.get(name, digest) != digest):
            cause = f"the code of {listing(changed)} has changed since its matches were played"
            raise Error(f"{self.path} is from another sweep: {cause}; {_OVERWRITE}")

    def refuse_others(self, jobs: Iterable[MatchJob]) -> None:
        """Raise unless each row is one of these matches."""
        wanted = {job.id: job for job in jobs}
        if stray := next((row for id, row in self.rows.items() if id not in wanted), None):
            if stray["id"].partition("_")[0] in {id.partition("_")[0] for id in wanted}:
                raise Error(f"{self.path} has seed {stray['seed']}, which this sweep does not; {_OVERWRITE}")
            raise self._foreign(stray)

    def refuse_unless_it_has(self, pairing: Pairing) -> None:
        """For a search, which cannot list its matches, but always begins with the same pairing."""
        if self.rows and not any(id.startswith(f"m{pairing.digest}_") for id in self.rows):
            raise self._foreign(next(iter(self.rows.values())))

    def _foreign(self, row: Row) -> Error:
        cause = f"its match of {row['variant']} was played with other trees, constants, settings or code"
        return Error(f"{self.path} is from another sweep: {cause}; {_OVERWRITE}")

    def expect(self, jobs: Sequence[MatchJob]) -> None:
        """These come next in the finished file, under the names that they have now."""
        for job in jobs:
            self._expected[job.id] = None
            self._varied |= dict.fromkeys(map(_heading, job.pairing.cells))
            if job.id in self.rows:
                self.rows[job.id] |= _naming(job)

    def add(self, job: MatchJob, result: MatchResult) -> None:
        self.refuse_other_code(result.code)
        news = result.code.items() - self._noted
        self._noted |= news
        winner = result.winner
        won = "draw" if winner is None else "win" if winner == job.pairing.sides[0] else "loss"
        cells = {"result": "error" if result.error else won, "winner": winner, "ticks": result.ticks}
        row = _naming(job) | _row(cells | result.metrics | {"error": shorten(result.error, _ERROR_WIDTH)})
        self.rows[job.id] = row
        is_let_go = self.is_held and _is_writable(self._target)
        if news or is_let_go or not row.keys() <= set(self._columns):
            self._rewrite()
            return
        try:
            with (self.stand_in if self.is_held else self._target).open("a", encoding="utf-8", newline="") as file:
                csv.DictWriter(file, self._columns).writerow(row | self._code_cell())
        except PermissionError:
            self._rewrite()

    def close(self) -> None:
        """Put the rows in order, which makes the file the same however its matches were shared out."""
        try:
            if self._expected and (self.rows or self._columns):
                self._rewrite()
        finally:
            self._unlock()

    def _rewrite(self) -> None:
        known = [*_FIRST, *self._varied]
        others = {name for row in self.rows.values() for name in row}.difference(known, _LAST)
        self._columns = [*known, *sorted(others), *_LAST]
        text = io.StringIO(newline="")
        writer = csv.DictWriter(text, self._columns)
        writer.writeheader()
        code = self._code_cell()
        writer.writerows(self.rows[id] | code for id in self._expected | self.rows if id in self.rows)
        data = text.getvalue().encode()
        try:
            _RESULTS_FILE.write(self.path, data)
            self.stand_in.unlink(missing_ok=True)
            self.is_held = False
        except Error as error:
            if not isinstance(error.__context__, PermissionError):
                raise
            _RESULTS_FILE.write(self.stand_in, data)
            self.is_held = True

    def _code_cell(self) -> Row:
        return {"code": cell(" ".join(f"{quote(name)}={digest}" for name, digest in self.code.items()))}

    def _unlock(self) -> None:
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()


def _is_writable(path: Path) -> bool:
    with suppress(OSError), path.open("r+b"):
        return True
    return False


def cell(value: Any) -> str:
    """One line, which a spreadsheet will not run as a formula."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _row(cells: Mapping[str, Any]) -> Row:
    return {cell(name): cell(value) for name, value in cells.items()}


def _heading(name: str) -> str:
    return cell(f"{name} (varied)" if name in _FIRST or name in _LAST else name)


def _naming(job: MatchJob) -> Row:
    pairing = job.pairing
    names = {"variant": pairing.variant, "against": pairing.against, "seed": job.seed, "seat": job.seat}
    varied = {_heading(name): value for name, value in pairing.cells.items()}
    return _row(names | varied | {"replay": job.command(), "id": job.id})


def _read(path: Path) -> dict[str, Row]:
    data = path.read_bytes() if path.exists() else b""
    text = data.decode("utf-8-sig", errors="replace")
    if not text.strip():
        return {}
    reader = csv.DictReader(io.StringIO(text, newline=""), restval="")
    try:
        if not set(reader.fieldnames or ()) >= _REQUIRED:
            raise Error(f"{path} is there already, and is not a sweep's comma-separated UTF-8 file; {_OVERWRITE}")
        lines = [(reader.line_num, row) for row in reader if "".join(map(str, row.values())).strip()]
    except csv.Error as error:
        raise Error(f"{path}:{reader.line_num}: {error}; {_OVERWRITE}") from None
    rows = {}
    for number, row in lines:
        if _ID.fullmatch(row["id"]) and row["result"] in _RESULTS and None not in row:
            rows[row["id"]] = row
        elif number != lines[-1][0] or text.endswith("\n"):  # a last row that was cut short is played again
            raise Error(f"{path}:{number}: this row is not as the sweep wrote it; delete it to have it played again")
    return rows
