"""The language server: turns the protocol's positions into offsets, and back."""

import asyncio
import logging
import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from bt.editing import fixes, refactoring
from bt.editing.colours import COLOURS, colours
from bt.editing.completion import complete
from bt.editing.hover import hover
from bt.editing.outline import Heading, outline
from bt.editing.splices import Changes
from bt.editing.uses import declaration, uses
from bt.editing.workspace import Span, Workspace, real
from bt.errors import Error, Problem
from bt.language.paths import on_disk

_PAUSE = 0.01  # lets a burst of keys be checked once
_KINDS = {
    "key": lsp.CompletionItemKind.Property,
    "variable": lsp.CompletionItemKind.Variable,
    "constant": lsp.CompletionItemKind.Constant,
    "function": lsp.CompletionItemKind.Function,
    "field": lsp.CompletionItemKind.Field,
    "member": lsp.CompletionItemKind.EnumMember,
    "value": lsp.CompletionItemKind.Value,
    "file": lsp.CompletionItemKind.File,
}
_BACKGROUND = ThreadPoolExecutor(1)
_EXTRACT = "bt.extract"
_MARK = "\ufeff"


class Server(LanguageServer):
    checking: asyncio.Task[None] | None = None
    checked = Workspace()
    """The files as they were at the last change that the editor told of."""
    found: dict[Path, list[tuple[lsp.Diagnostic, Problem | None]]] = {}
    """What is wrong with those of them that have been checked since."""


# Whole texts are sent, since pygls would count a form feed as a line break when it applied a change.
server = Server("bt", "", text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
# A refusal is an answer, and needs no traceback in the editor's log.
logging.getLogger("pygls.protocol.json_rpc").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
)


class _Request:
    """The files as they are now. What editors ask unbidden is `routine`, and shares the last check's reading."""

    def __init__(self, uri: str = "", *, routine: bool = False) -> None:
        self.path = _path(uri) or Path()
        documents = server.workspace.text_documents.values()
        self.open: dict[Path, TextDocument] = {path: one for one in documents if (path := _path(one.uri))}
        roots = [folder.uri for folder in server.workspace.folders.values()] or [server.workspace.root_uri or ""]
        self.folders = {path: root.rstrip("/") for root in roots if (path := _path(root))}
        self.texts = {path: one.source for path, one in self.open.items()}
        unsaved = {path: text.removeprefix(_MARK) for path, text in self.texts.items()}
        self.workspace = server.checked if routine and self.path in self.open else Workspace(self.folders, unsaved)

    def _text(self, path: Path) -> tuple[str, int]:
        """As the editor counts it, and where the workspace's text starts in that: some send the byte order mark."""
        text = self.texts.get(path) or self.workspace.source(path).text
        return text, text.startswith(_MARK) and path in self.texts

    def at(self, position: lsp.Position) -> tuple[Workspace, Path, int]:
        text, first = self._text(self.path)
        starts = _line_starts(text)
        offset, units = starts[min(position.line, len(starts) - 1)], 0
        while units < position.character and text[offset : offset + 1] not in ("", "\r", "\n"):
            units += _units(text[offset])
            offset += 1
        return self.workspace, self.path, max(offset - first, 0)

    def range(self, span: Span) -> lsp.Range:
        text, first = self._text(span.path)
        starts = _line_starts(text)
        lines = [(bisect_right(starts, offset) - 1, offset) for offset in (first + span.start, first + span.end)]
        return lsp.Range(*(lsp.Position(line, _units(text[starts[line] : offset])) for line, offset in lines))

    def uri(self, path: Path) -> str:
        """As the editor knows it, which may be through a link or a mapped drive."""
        if path in self.open:
            return self.open[path].uri
        for folder, uri in self.folders.items():
            if path.is_relative_to(folder):
                return f"{uri}/{quote(os.fsencode(path.relative_to(folder).as_posix()))}"
        return path.as_uri()

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(self.uri(span.path), self.range(span))

    def edit(self, changes: Changes) -> lsp.WorkspaceEdit:
        return lsp.WorkspaceEdit(
            {
                self.uri(path): [lsp.TextEdit(self.range(Span(path, *one[:2])), one.text) for one in splices]
                for path, splices in changes.items()
            }
        )

    def diagnostics(self, path: Path) -> Iterator[tuple[lsp.Diagnostic, Problem | None]]:
        """An error in a file that this one uses is shown here too, where that file is named."""
        source = self.workspace.source(path)
        for problem in self.workspace.problems(path):
            home = self.workspace.path_of(problem.place)
            span = Span(home, *fixes.extent(self.workspace.source(home), problem))
            message = f"{problem.message}; {problem.hint}" if problem.hint else problem.message
            severity = lsp.DiagnosticSeverity.Warning if problem.warning else lsp.DiagnosticSeverity.Error
            shown = lsp.Diagnostic(self.range(span), message, severity, problem.warning or None, source="bt")
            if home == path:
                yield shown, problem
            elif not problem.warning and self.workspace.sort(path) != "library":
                named = re.search(rf"(?i)[:/\\-] *{re.escape(home.stem)}(\.ya?ml)?\b", source.text)
                shown.range = self.range(Span(path, *(named.span() if named else (0, len(source.lines[0])))))
                shown.message = f"in {home.name}, line {problem.place.line}: {message}"
                shown.related_information = [lsp.DiagnosticRelatedInformation(self.location(span), problem.message)]
                yield shown, None


@lru_cache(maxsize=16)
def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]


def _units(text: str) -> int:
    return len(text) if text.isascii() else server.workspace.position_codec.client_num_units(text)


def _path(uri: str) -> Path | None:
    """An editor on macOS may spell case and accents otherwise than the folder. On Windows, `real` sees to that."""
    if not (name := to_fs_path(uri)):
        return None
    return real(name if "\\" in name else on_disk(name, Path()))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed.value) from None


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
@server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _changed(params: Any) -> None:
    if server.checking:
        server.checking.cancel()
    request = _Request(params.text_document.uri if hasattr(params, "text_document") else "")
    server.checked, server.found = request.workspace, {}
    server.checking = asyncio.ensure_future(_publish(request))


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))
    _changed(params)


async def _publish(request: _Request) -> None:
    """Any open file may depend on the one that changed."""
    await asyncio.sleep(_PAUSE)
    for path in sorted(request.open, key=lambda path: path != request.path):
        if path == request.path:
            found = list(request.diagnostics(path))
        else:  # a match takes longer, and must not hold up the typing
            await asyncio.sleep(30 * _PAUSE)
            found = await asyncio.wrap_future(_BACKGROUND.submit(list, request.diagnostics(path)))
        document, shown = request.open[path], [one for one, _ in found]
        server.found[path] = found
        server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(document.uri, shown, document.version))


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=[".", "/", "{", "[", "("]))
def _complete(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    request = _Request(params.text_document.uri)
    workspace, path, offset = request.at(params.position)
    start, choices = complete(workspace, path, offset)
    replaced = request.range(Span(path, start, offset))
    return [
        lsp.CompletionItem(
            text.removesuffix(": "),
            kind=_KINDS[sort],
            detail=detail or None,
            documentation=_markdown(doc) if doc else None,
            sort_text=f"{number:04}",
            text_edit=lsp.TextEdit(replaced, text),
        )
        for number, (text, sort, detail, doc) in enumerate(choices)
    ]


def _markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    request = _Request(params.text_document.uri, routine=True)
    found = hover(*request.at(params.position))
    return lsp.Hover(_markdown(found[1]), request.range(found[0])) if found else None


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    request = _Request(params.text_document.uri)
    return request.location(span) if (span := declaration(*request.at(params.position))) else None


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def _references(params: lsp.ReferenceParams) -> list[lsp.Location]:
    request, all_of_them = _Request(params.text_document.uri), params.context.include_declaration
    spans = {one.span for _, one in uses(*request.at(params.position)) if all_of_them or not one.declares}
    return [request.location(span) for span in sorted(spans)]


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _symbols(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    request = _Request(params.text_document.uri, routine=True)

    def symbol(heading: Heading) -> lsp.DocumentSymbol:
        kind = lsp.SymbolKind.Function if heading.detail else lsp.SymbolKind.Key
        whole, inside = request.range(heading.span), list(map(symbol, heading.children))
        return lsp.DocumentSymbol(
            heading.name, kind, whole, lsp.Range(whole.start, whole.start), heading.detail, children=inside
        )

    return list(map(symbol, outline(request.workspace, request.path)))


@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend(COLOURS, []))
def _colours(params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    request, last, data = _Request(params.text_document.uri, routine=True), lsp.Position(0, 0), []
    for span, colour in colours(request.workspace, request.path):
        start, end = (here := request.range(span)).start, here.end
        step = start.character - (last.character if start.line == last.line else 0)
        data += [start.line - last.line, step, end.character - start.character, COLOURS.index(colour), 0]
        last = start
    return lsp.SemanticTokens(data)


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
@_refusing()
def _prepare_rename(params: lsp.PrepareRenameParams) -> lsp.Range:
    request = _Request(params.text_document.uri)
    return request.range(refactoring.renamable(*request.at(params.position)))


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
@_refusing()
def _rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    request = _Request(params.text_document.uri)
    return request.edit(refactoring.rename(*request.at(params.position), params.new_name))


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION)
def _actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    request, actions = _Request(params.text_document.uri, routine=True), []
    workspace, path, offset = request.at(params.range.start)
    for shown, problem in server.found[path] if path in server.found else request.diagnostics(path):
        splice = problem and fixes.fix(workspace.source(path), problem)
        if splice and params.range.start.line <= shown.range.start.line <= params.range.end.line:
            title, edit = f"Change to {splice.text.strip() or 'a space'}", request.edit({path: [splice]})
            actions.append(lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, [shown], True, edit=edit))
    if workspace.sort(path) in ("tree", "library"):
        # Editors ask at every move of the cursor, so these are only worked out when chosen.
        offers = {
            "number": ("Name this number", refactoring.number_at(workspace, path, offset)),
            "node": ("Make this node a subtree", workspace.node_address(path, offset)),
        }
        for what, (title, possible) in offers.items():
            if possible:
                command = lsp.Command(title, _EXTRACT, arguments=[params.text_document.uri, offset, what])
                actions.append(lsp.CodeAction(title, lsp.CodeActionKind.RefactorExtract, command=command))
    return actions


@server.command(_EXTRACT)
@_refusing()
def _extract(uri: str, offset: int, what: str) -> None:
    """The protocol cannot ask for a name, so a free one is given, to be renamed."""
    request = _Request(uri)
    workspace, path = request.workspace, request.path
    text = "".join(file.source.text for one in workspace.surveys(path) for file in one.definition.files)
    stem = "NUMBER" if what == "number" else "subtree"
    name = next(name for number in count(1) if (name := f"{stem}_{number}") not in text)
    if what == "number":
        changes = refactoring.name_number(workspace, path, offset, name)
    else:
        changes = refactoring.extract_subtree(workspace, path, workspace.node_address(path, offset), name)
    server.workspace_apply_edit(lsp.ApplyWorkspaceEditParams(request.edit(changes)))
