"""Requests to the studio's API. A refusal changes no file, and undoing everything gives back the same bytes."""

import asyncio
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlsplit

from bt.editing import layout
from bt.errors import TreeError
from bt.language.document import Item
from bt.runtime.registry import vocabulary
from bt.studio.project import Project
from bt.studio.server import Studio
from tools.fuzz.mutators import NUMBERS, TEXTS, mutate_bytes, mutate_data, mutate_lines
from tools.fuzz.targets.projects import NAMES, ProjectTarget, require_same_line_ends

Json = Any
Requests = Iterator[tuple[str, Json]]
_TYPED = [*TEXTS, *NAMES, *map(str, NUMBERS), "iron", "angry", "[1]"]
_SNIPPETS = [
    "wait: 1",
    "# a note\nif: load > 1\nsequence:\n  - {wait: 2}",
    "{}",
    "[]",
    "a: &x [1]\nb: *x",
    "|\n  a",
    "3",
]


async def post(studio: Studio, route: str, body: bytes) -> tuple[int, bytes]:
    """Straight to the application, so that a fault comes out as itself."""
    address, sent = urlsplit(studio.address), list[Json]()
    headers = [(b"host", address.netloc.encode()), (b"authorization", address.query.partition("=")[2].encode())]

    async def receive() -> Json:
        return {"type": "http.request", "body": body}

    async def send(message: Json) -> None:
        sent.append(message)

    await studio({"type": "http", "method": "POST", "path": f"/api/{route}", "headers": headers}, receive, send)
    return sent[0]["status"], sent[1]["body"]


class StudioApi(ProjectTarget):
    def run(self, random: Random) -> None:
        path, studio = self.lay_out(random), Studio(Project(self.root))
        try:
            asyncio.run(self._work(studio, random.choice([_editing] * 4 + [_trying, _watching])(path, random), random))
        finally:
            studio.stop()
            studio.run()  # which closes it

    def _files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    async def _work(self, studio: Studio, requests: Requests, random: Random) -> None:
        first = self._files()
        for route, request in requests:
            body = json.dumps(mutate_data(request, random) if random.random() < 0.15 else request).encode()
            body, before = mutate_bytes(body, random) if random.random() < 0.03 else body, self._files()
            if b'"/' in body:  # whatever the studio did with such a name would be outside the target's folder
                continue
            status, answer = await post(studio, route, body)
            if status != 200:
                assert status == 400 and self._files() == before, f"{route} gave {status}, or wrote: {answer!r}"
                assert b"there is no route" not in answer, answer
            for path, now in self._files().items() if route == "edit/apply" else ():
                require_same_line_ends(before.get(path, b"").decode("latin-1"), now.decode("latin-1"))
        while (await post(studio, "edit/undo", b'{"back": true}'))[0] == 200:
            pass
        assert first.items() <= self._files().items(), "undo did not give the files back"


def _addresses(item: Item, at: layout.Address = ()) -> Iterator[layout.Address]:
    yield at
    for step, child in layout.children(item).items():
        yield from _addresses(child, (*at, step))


def _editing(path: Path, random: Random) -> Requests:
    file, words = path.name, vocabulary()
    yield random.choice([("edit/open", {"file": file}), ("assist/problems", {"file": file}), ("files/listing", {})])
    for _ in range(6):
        text, addresses = path.read_bytes().decode("utf-8-sig", "replace"), [("root",), ("constants", "FULL")]
        with suppress(TreeError):
            addresses += _addresses(layout.read(text))
        nodes = [at for at in addresses if at and (isinstance(at[-1], int) or at[-1] in ("root", "then"))]
        declarations = [at for at in addresses if len(at) == 2]
        spot, to = ([file, random.choice(random.choice([nodes, nodes, nodes, addresses]))] for _ in range(2))
        name, value = random.choice(NAMES), random.choice([*NAMES, *TEXTS, *_SNIPPETS])
        where, kind = random.choice(["before", "after", "inside"]), random.choice([*words.kinds])
        operations = {
            "add": {
                "where": where,
                "snippet": random.choice(_SNIPPETS + _SNIPPETS[:2] * 3),
                "needs": [["team", name, name, value]],
            },
            "move": {"where": where, "to": random.choice([to, to, ["other.yaml", ["root"]]])},
            "set": {"value": value, "yaml": random.random() < 0.5},
            "retype": {"text": mutate_lines(text.encode(), b"a: 1", random).decode(errors="replace")},
            "fix": {"splice": [*random.choice([*re.finditer(r"\w+|\Z", text)]).span(), name]},
            **{verb: {} for verb in ("remove", "duplicate", "unset")},
            **{verb: {"kind": kind} for verb in ("wrap", "change")},
            **{verb: {"name": name} for verb in ("extract", "rename")},
        }
        if (verb := random.choice([*operations])) == "set" and random.random() < 0.5:
            spot[1] = (*spot[1], random.choice([*words.owners]))
        elif verb in ("rename", "set", "unset"):
            spot[1] = random.choice(random.choice([declarations, addresses]))
        operation = {"do": verb, "spot": spot, **operations[verb]}
        typing = {"spot": spot, "before": value, "after": name, "yaml": random.random() < 0.3}
        yield random.choice(
            [
                *[("edit/apply", {"file": file, "seen": {}, "operation": operation, "label": verb})] * 20,
                ("edit/apply", {"file": file, "seen": {file: "stale"}, "operation": operation, "label": verb}),
                ("edit/undo", {"back": random.random() < 0.5}),
                ("edit/copy", {"file": file, "seen": {}, "spot": spot}),
                ("edit/create", {"name": name, "how": random.choice(["new", "copy", "extend"]), "original": file}),
                ("edit/swap", {"file": file, "clashes": [[file, "other.yaml"]]}),
                ("assist/choices", {"typing": typing}),
                ("assist/mistakes", {"file": file, "typing": typing}),
            ]
        )


def _trying(path: Path, random: Random) -> Requests:
    file = random.choice([path.name, "miner.yaml", "miner.yaml"])
    unit = {"file": file, "unit": "a"}
    yield "sandbox/add", {"file": file, "tree": file, "name": "a"}
    for _ in range(12):
        field = random.choice([["load"], ["mines"], ["mines"], ["mines", 0, "ore"], ["stock", "gold"], []])
        change = {"home": "inputs", "path": field} if field else {"home": "blackboard", "path": ["mood"]}
        change |= {"how": random.choice(["type", "toggle", "append", "remove"]), "text": random.choice(_TYPED)}
        requests = {
            "state": unit,
            "change": unit | change | {"index": random.randint(-1, 1)},
            "answer_command": unit | {"command": random.randrange(3), "result": random.choice(TEXTS)},
            "step": {"file": file, "time": random.choice([1, 0.5]), "done_after": random.randrange(2)},
            "add": {"file": file, "tree": random.choice([file, "lazy.yaml"]), "name": random.choice(["a", ""])},
            "remove": unit,
            "restart": {"file": file},
            "keep": unit | {"name": random.choice(NAMES)},
            "scenarios": {"tree": file},
        }
        route = random.choice([*requests, "change", "change", "change", "step", "step", "state"])
        yield f"sandbox/{route}", requests[route]


def _watching(_: Path, random: Random) -> Requests:
    yield "watch/open", {"source": "short.yaml"}
    for _number in range(12):
        at = {"source": "short.yaml", "tick": random.choice([None, 0, 1, 3, 9])}
        boxes = random.choices(range(6), k=random.randrange(3))
        requests = {
            "news": {},
            "frame": {"opened": []},
            "tree": {"tree": random.randrange(3)},
            "units": {"search": random.choice(NAMES), "start": 0, "count": 5},
            "select": {"unit": random.choice(["blue", "red", ""]), "piece": "", "tick": 0, "node": ""},
            "why": {"boxes": boxes, "visit": 1},
            "move": {"how": random.choice(["play", "go", "next", "previous", "wait"]), "amount": 2},
            "breakpoint": {"everyone": True, "boxes": boxes, "text": random.choice(["now > 2", *NAMES])},
            "unbreak": {"number": 0},
            "survey": {"subject": random.choice(["smells", "heat", "own heat"]), "tree": 0},
            "again": {"begin": random.random() < 0.7, "tree": random.choice(["", "other.yaml"])},
            "compare": {"number": 1, "track": 0},
            "would_change": {"begin": True},
        }
        route = random.choice([*requests, "move"])
        yield f"watch/{route}", {"at": at, **requests[route]}
