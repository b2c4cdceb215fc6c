"""Code that copies a view's declared inputs.

`convert` says what fits a type. The code made here only spots the usual cases quickly, and leaves the rest to it.
"""

import keyword
import re
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from bt.language.declarations import Variable
from bt.language.types import NUMBER, Type
from bt.language.values import MISSING, Misfit, convert, field_of
from bt.lowering.code import Constants, block, branch, lines
from bt.text import brief, listing, nearest

_encode = msgspec.msgpack.Encoder().encode


class _IsMapping(dict[type, bool]):
    def __missing__(self, sort: type) -> bool:
        if len(self) > 1000:
            self.clear()
        return self.setdefault(sort, issubclass(sort, Mapping))


_IS_MAPPING = _IsMapping()


class Inputs:
    def __init__(self, variables: Mapping[str, Variable], constant: Constants) -> None:
        self._types = {name: variable.type for name, variable in variables.items()}
        self._constant = constant
        self._copiers: dict[Type, str] = {}
        self._singles = [f"$v{n}" for n, kind in enumerate(self._types.values()) if kind.scalar]
        self._packed = [f"packed{n}" for n, kind in enumerate(self._types.values()) if not kind.scalar]

    def recording(self) -> str:
        """Code that adds a tick's row to the page. Lists and tables go beside the tape, so that agents share them."""
        row, beside = ", ".join(["$now", "$results", *self._singles]), ", ".join(self._packed)
        write = f"$agent.tape += {self._constant(_encode)}(({row}))"
        # A whole number too wide for the tape, or broken text, slips past the guard.
        mend = lines(f"$now = {self._constant(check_now)}($now)", self._converting(), write)
        return lines(
            block("try", write),
            block("except (OverflowError, UnicodeError)", mend),
            f"$agent.answers += ({beside},)" * bool(beside),
        )

    def _converting(self) -> str:
        values = "".join(f"$v{position}, " for position in range(len(self._types)))
        return values and f"{values} = {self._constant(self._convert_scalars)}({values})"

    def reading(self) -> str:
        """Code that sets `$v0`, `$v1` and so on from `$view`."""
        if not self._types:
            return ""
        names = {f"$v{position}": kind for position, kind in enumerate(self._types.values())}
        values, constant = ", ".join(names) + ",", self._constant
        copies = (
            f"$v{n}, packed{n} = {constant(self._collection(name, kind))}($v{n})"
            for n, (name, kind) in enumerate(self._types.items())
            if not kind.scalar
        )
        return lines(
            block("try", self._fetch("$view", dict(zip(names, self._types, strict=True)))),
            block("except Exception", f"{values} = {constant(self._fetch_slowly)}($view)"),
            block("try", f"usual = {self._guard(names)}"),
            block("except Exception", "usual = False"),
            f"if not usual: {self._converting()}",
            *copies,
        )

    def _fetch(self, holder: str, fields: Mapping[str, str]) -> str:
        def attribute(name: str) -> str:
            plain = name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
            return f"{holder}.{name}" if plain else f"getattr({holder}, {self._constant(name)})"

        return branch(
            f"type({holder}) is dict or {self._constant(_IS_MAPPING)}[type({holder})]",
            lines(*(f"{target} = {holder}[{self._constant(name)}]" for target, name in fields.items())),
            lines(*(f"{target} = {attribute(name)}" for target, name in fields.items())),
        )

    def _guard(self, values: Mapping[str, Type]) -> str:
        """A test that the single values among these are just as `convert` would leave them."""
        tests = []
        for form in ("int", "number"):
            # One sum tests them all: anything odd raises, or spoils its type, or makes it infinite.
            plain = [name for name, kind in values.items() if kind.form == form and not kind.optional]
            if plain:
                total = _sum(plain)
                exact = f"type({total}) is int"
                finite = f"(type(total := {total}) is int or type(total) is float and total - total == 0.0)"
                tests.append(exact if form == "int" else finite)
        for name, kind in values.items():
            if kind.optional and kind.scalar:
                certain = Type(kind.form, kind.name, False, kind.members, low=kind.low, high=kind.high)
                tests.append(f"({name} is None or {self._guard({name: certain})})")
            elif kind.form in ("bool", "text"):
                tests.append(f"type({name}) is {'bool' if kind.form == 'bool' else 'str'}")
                tests += [f"{name} in {self._constant(kind.member_set)}"] if kind.members else []
            elif kind.numeric:
                tests += [f"{name} >= {self._constant(kind.low)}"] * (kind.low is not None)
                tests += [f"{name} <= {self._constant(kind.high)}"] * (kind.high is not None)
        return " and ".join(tests) or "True"

    def _copy(self, value: str, kind: Type) -> str:
        """Code for a copy of a value that the guard has passed; it raises on anything unusual."""
        if kind.scalar:
            return value
        if kind.form == "any" or (kind.key and kind.key.form not in ("text", "int")):
            return f"{self._constant(convert)}({value}, {self._constant(kind)})"
        if kind not in self._copiers:
            source = block("def copy(value)", "if value is None: return None" * kind.optional, self._copier(kind))
            self._copiers[kind] = self._constant(self._constant.run(source)["copy"])
        return f"{self._copiers[kind]}({value})"

    def _copier(self, kind: Type) -> str:
        if kind.item is None:
            return self._record("value", kind, "return {}")
        item = kind.item
        if kind.key:
            refusal = f"if not ({self._guard({'key': kind.key})} and {self._guard({'item': item})}): raise ValueError"
            each = lines(refusal, f"copies[key] = {self._copy('item', item)}")
            return lines("copies = {}", block("for key, item in value.items()", each), "return copies")
        if item.form == "table" and item.item is None and not item.optional:
            each = self._record("item", item, "copies.append({})")
        else:
            refusal = f"if not ({self._guard({'item': item})}): raise ValueError"
            each = lines(refusal, f"copies.append({self._copy('item', item)})")
        usual = "if type(value) is not list and type(value) is not tuple: raise ValueError"
        return lines(usual, "copies = []", block("for item in value", each), "return copies")

    def _record(self, holder: str, kind: Type, deliver: str) -> str:
        fields = kind.fields or {}
        names = {f"f{position}": name for position, name in enumerate(fields)}
        pairs = (f"{self._constant(name)}: {self._copy(local, fields[name])}" for local, name in names.items())
        return lines(
            self._fetch(holder, names),
            f"if not ({self._guard({local: fields[name] for local, name in names.items()})}): raise ValueError",
            deliver.format("{" + ", ".join(pairs) + "}"),
        )

    def _collection(self, name: str, kind: Type) -> Callable[[Any], tuple[Any, Any]]:
        quick = self._constant.run(f"def copy(value): return {self._copy('value', kind)}")["copy"]
        usual = dict if kind.form == "table" else list
        last: tuple[Any, Any] = (None, None)

        def read(value: Any) -> tuple[Any, Any]:
            nonlocal last
            known = last
            try:
                # A crowd often sees the same list or table; then one copy serves all.
                if type(value) is usual and value == known[0] and (usual is list or list(value) == list(known[0])):
                    return known
                known = (copy := quick(value)), _encode(copy)
            except Exception:
                known = (copy := convert(value, kind, f"the input {name}")), _encode(copy)
            last = known
            return known

        return read

    def _fetch_slowly(self, view: Any) -> list[Any]:
        values = {name: field_of(view, name) for name in self._types}
        if missing := [name for name, value in values.items() if value is MISSING]:
            others = [str(key) for key in (view if isinstance(view, Mapping) else dir(view)) if key not in values]
            close = [other for name in missing for other in nearest(name, others, 1)]
            hint = f"; the view has '{close[0]}'" if close else ""
            are = "inputs {} are" if missing[1:] else "input {} is"
            raise Misfit(f"missing from the view{hint}", "the " + are.format(listing(f"'{name}'" for name in missing)))
        return list(values.values())

    def _convert_scalars(self, *values: Any) -> list[Any]:
        return [
            convert(value, kind, f"the input {name}") if kind.scalar else value
            for value, (name, kind) in zip(values, self._types.items(), strict=True)
        ]


def _sum(names: list[str]) -> str:
    # In halves: fewer of the partial sums are then large enough to need allocating.
    middle = len(names) // 2
    return f"({_sum(names[:middle])} + {_sum(names[middle:])})" if middle else names[0]


def check_now(now: Any) -> Any:
    return convert(now, NUMBER, "now")


def check_results(results: Any) -> dict[int, str]:
    """A copy of the game's answers. Ids may come as text, as they do in JSON."""
    if not isinstance(results, Mapping):
        raise Misfit("should map command ids to 'done' or 'failed'", "results")
    checked = {}
    for number, result in results.items():
        if result != "done" and not (isinstance(result, str) and result.partition(":")[0] == "failed"):
            raise Misfit(f"is '{brief(result)}', not 'done', 'failed' or 'failed: reason'", f"results[{number!r}]")
        if not re.fullmatch("-?[0-9]{1,18}", str(number)):
            raise Misfit(f"has the key '{brief(number)}', which is no command id", "results")
        checked[int(number)] = "done" if result == "done" else convert(result, name="results")
    return checked
