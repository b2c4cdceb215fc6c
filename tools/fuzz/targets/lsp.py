"""Typing in an editor. What the language server answers must fit the text, and its edits are applied as they come."""

import asyncio
import json
import re
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from bt.editing.server import server
from bt.language.source import read_source
from tools.fuzz.mutators import mutate_bytes
from tools.fuzz.targets.projects import NAMES, ProjectTarget, require_same_line_ends

Json = Any
_QUESTIONS = "completion hover definition references documentSymbol semanticTokens/full prepareRename rename codeAction"


class Editor:
    """A client in the server's own process, with one file open. It counts in UTF-16, as editors do."""

    def __init__(self, root: Path, path: Path, text: str) -> None:
        self.uri, self.text, self.heard = path.as_uri(), text, list[Json]()
        server.protocol.set_writer(self, include_headers=False)
        self.tell("initialize", {"capabilities": {}, "rootUri": root.as_uri()}, id=0)
        document = {"uri": self.uri, "languageId": "yaml", "version": 1, "text": text}
        self.tell("textDocument/didOpen", {"textDocument": document})

    def write(self, data: bytes) -> None:
        self.heard.append(message := json.loads(data))
        if message.get("method") == "workspace/applyEdit":
            self.send({"id": message["id"], "result": {"applied": True}})

    def send(self, message: Json) -> None:
        server.protocol.handle_message(server.protocol.structure_message({"jsonrpc": "2.0", **message}))

    def tell(self, method: str, params: Json, **more: Json) -> None:
        self.send({"method": method, "params": params, **more})

    def ask(self, question: str, **params: Json) -> Json:
        """Past the protocol's dispatcher, which would turn a fault into an answer."""
        params["textDocument"], method = {"uri": self.uri}, f"textDocument/{question}"
        request = server.protocol.structure_message({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        server.protocol.notify("answer", server.protocol.fm.features[method](request.params))
        return self.heard.pop().get("params")

    def type(self, text: str) -> None:
        self.text, document = text, {"uri": self.uri, "version": 2}
        self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    async def diagnostics(self) -> Json:
        assert server.checking
        await server.checking
        return self.heard.pop()["params"]["diagnostics"]

    def apply(self, edit: Json) -> None:
        for uri, changes in edit["changes"].items():
            path = Path(to_fs_path(uri) or "")
            text = before = self.text if uri == self.uri else read_source(path).text
            limit = len(text)
            for start, end, new in sorted((*span(text, one["range"]), one["newText"]) for one in changes)[::-1]:
                assert end <= limit, "edits overlap"
                text, limit = text[:start] + new + text[end:], start
            require_same_line_ends(before, text)
            if uri == self.uri:
                self.type(text)
            else:
                path.write_bytes(text.encode())


def span(text: str, where: Json) -> tuple[int, int]:
    lines, offsets = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text), []
    for position in where["start"], where["end"]:
        line, size = lines[position["line"]].rstrip("\r\n").encode("utf-16-le"), 2 * position["character"]
        assert size <= len(line), "past the end of the line"
        offsets.append(sum(map(len, lines[: position["line"]])) + len(line[:size].decode("utf-16-le")))
    assert offsets[0] <= offsets[1], "a range runs backwards"
    return offsets[0], offsets[1]


class LanguageServer(ProjectTarget):
    def run(self, random: Random) -> None:
        asyncio.run(self._edit(self.lay_out(random), random))

    async def _edit(self, path: Path, random: Random) -> None:
        editor = Editor(self.root, path, path.read_bytes().decode(errors="replace"))
        for _ in range(2):
            shown = await editor.diagnostics()
            for one in shown:
                span(editor.text, one["range"])
            for question in random.choices(_QUESTIONS.split(), k=4):
                mistake = shown and random.random() < 0.3
                at = random.choice(shown)["range"]["start"] if mistake else _position(editor.text, random)
                with suppress(JsonRpcException):  # a refusal
                    _follow(editor, question, at, random)
            editor.type(mutate_bytes(editor.text.encode(), random).decode(errors="replace"))


def _position(text: str, random: Random) -> Json:
    lines = text.split("\n")
    line = random.randrange(len(lines))
    column = random.choice([0, *(found.start() + 1 for found in re.finditer(r"\w+|\S", lines[line]))])
    line, column = (one if random.random() < 0.95 else random.choice([one + 1, 2**31 - 1]) for one in (line, column))
    return {"line": line, "character": column}


def _follow(editor: Editor, question: str, at: Json, random: Random) -> None:
    """Ask, and take up one of the edits that are offered."""
    context = {"triggerKind": 1, "includeDeclaration": True, "diagnostics": []}
    answer = editor.ask(
        question, position=at, range={"start": at, "end": at}, context=context, newName=random.choice(NAMES)
    )
    match question, random.choice(answer) if answer and isinstance(answer, list) else answer:
        case ("rename", edit) | ("codeAction", {"edit": edit}):
            editor.apply(edit)
        case "codeAction", {"command": command}:
            server.protocol.fm.commands[command["command"]](*command["arguments"])
            editor.apply(editor.heard.pop()["params"]["edit"])
        case "completion", {"textEdit": change}:
            editor.apply({"changes": {editor.uri: [change]}})
        case "hover" | "documentSymbol", {"range": where}:
            span(editor.text, where)
        case "semanticTokens/full", {"data": numbers}:
            assert min(numbers, default=0) >= 0, "colours are out of order"
