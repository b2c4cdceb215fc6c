"""The language server, as editors on Windows and macOS talk to it."""

import os
import re
from unicodedata import normalize

import pytest
from pygls.exceptions import JsonRpcException

from bt.editing.server import server
from tools.fuzz.targets.lsp import Editor

pytestmark = pytest.mark.asyncio


def at(text, words):
    *above, line = text[: text.index(words)].split("\n")
    return {"line": len(above), "character": len(line.encode("utf-16-le")) // 2}


async def opened(root, path, text=None):
    editor = Editor(root, path, text or path.read_bytes().decode())
    editor.shown = await editor.diagnostics()
    return editor


def answers(editor, position):
    context = {"triggerKind": 1, "includeDeclaration": True, "diagnostics": []}
    asked = {"position": position, "range": {"start": position, "end": position}, "context": context, "newName": "new"}
    for question in ("hover", "definition", "references", "completion", "rename"):
        try:
            yield editor.ask(question, **asked)
        except JsonRpcException as refusal:
            yield str(refusal)


@pytest.mark.parametrize(("ending", "encoding"), [("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\r", "utf-8")])
async def test_line_ends_and_encodings_change_no_answer(project, ending, encoding):
    path = project / "miner.yaml"
    text, heard = path.read_text("utf-8"), []
    for typed in (text, text.replace("\n", ending)):
        editor = await opened(project, path, typed)
        heard.append([editor.shown, editor.ask("documentSymbol"), editor.ask("semanticTokens/full")])
        for words in ("words.yaml", "FULL}", "rest", "load <", "distance", "angry", "Pause"):
            heard[-1] += answers(editor, at(text, words))
        for file in project.iterdir() if typed is text else ():
            file.write_text(file.read_text("utf-8"), encoding, newline=ending)
    assert heard[0] == heard[1]


async def test_a_byte_order_mark_that_the_editor_sends_is_counted(project):
    text = "\ufeffroot: {wait: 2.5, nam: x}\r\n"
    editor = await opened(project, project / "new.yaml", text)
    assert editor.shown[0]["range"]["start"] == at(text, "nam")
    editor.type(text := text.replace("nam", "name"))
    await editor.diagnostics()
    where = {"start": at(text, "2.5"), "end": at(text, "2.5")}
    command = editor.ask("codeAction", range=where, context={"diagnostics": []})[0]["command"]
    server.protocol.fm.commands[command["command"]](*command["arguments"])
    editor.apply(editor.heard.pop()["params"]["edit"])
    assert editor.text == "\ufeffconstants:\r\n  NUMBER_1: 2.5\r\nroot: {wait: NUMBER_1, name: x}\r\n"


async def test_half_an_emoji_is_a_problem_like_any_other(project):
    text = "constants: {A: 1}\nroot: {say: \ud83d, wait: A}\n"
    editor = await opened(project, project / "new.yaml", text)
    assert editor.shown
    for character in (6, 12, 13, 21):
        assert list(answers(editor, {"line": 1, "character": character}))


async def test_files_are_named_through_the_folder_that_the_editor_opened(project, tmp_path_factory):
    (link := tmp_path_factory.mktemp("drive") / "C# é 100%41").symlink_to(project)
    editor = await opened(link, link / "miner.yaml")
    changes = editor.ask("rename", position=at(editor.text, "FULL}"), newName="MOST")["changes"]
    assert len(changes) == 5 and all(uri.startswith(link.as_uri()) for uri in changes)


async def test_a_file_that_the_editor_spells_otherwise_is_renamed_in_once(project, monkeypatch):
    stored, spelt = (project / normalize(form, "écu.yaml") for form in ("NFD", "NFC"))
    stored.write_text(text := "extends: miner.yaml\nconstants: {FULL: 1}\n")
    exists = os.path.exists
    monkeypatch.setattr(os.path, "exists", lambda path: exists(re.sub("(?i)écu.yaml", stored.name, str(path))))
    editor = await opened(project, spelt, text)
    changes = editor.ask("rename", position=at(text, "FULL"), newName="MOST")["changes"]
    assert spelt.as_uri() in changes and stored.as_uri() not in changes


async def test_a_path_with_backslashes_is_followed_and_completed(project):
    (project / "parts").mkdir()
    (words := project / "parts" / "WORDS.YAML").write_text("constants: {A: 1}")
    text = "include: parts\\WORDS.YAML\nroot: {wait: A}\n"
    editor = await opened(project, project / "new.yaml", text)
    assert editor.ask("definition", position=at(text, "parts"))["uri"] == words.as_uri()
    editor.type(text := text.replace("RDS.YAML", ""))
    [change] = [one["textEdit"] for one in editor.ask("completion", position=at(text, "\n"))]
    editor.apply({"changes": {editor.uri: [change]}})
    assert editor.text.startswith("include: parts\\WORDS.YAML\n")
