"""The routes that open and change files. An edit is on disk before it is answered."""

from pathlib import Path
from typing import Literal

from bt.editing import borrowing, edits, layout
from bt.editing.splices import EditError, between
from bt.errors import Error, TreeError
from bt.review.web.model import Json
from bt.studio.edit.document import document
from bt.studio.edit.history import History, Spot, Step, Versions
from bt.studio.edit.operations import AnyOperation, Draft, Retype
from bt.studio.edit.palette import language
from bt.studio.features import Feature, route
from bt.studio.project import Project

_NEW_TREE = "root:\n  selector:\n    - name: Idle\n      wait: 1\n"


class Edit(Feature):
    name = "edit"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._versions, self._history = Versions(), History(project)

    @route
    def language(self) -> Json:
        return language()

    @route
    def open(self, file: str, known: dict[str, str] | None = None) -> Json | None:
        """Nothing, if the files are at the known versions."""
        if known and all(self._is_at(name, version) for name, version in known.items()):
            return None
        return self._shown(file)

    @route
    def apply(self, file: str, seen: dict[str, str], operation: AnyOperation, label: str) -> Json:
        """`seen` has the versions of the files that the browser showed. What has changed since is kept."""
        draft = self._draft(file, seen)
        try:
            spot = operation.apply(draft)
        except TreeError as error:
            raise _unreadable(error, draft.workspace.source(self.project.path(operation.spot[0])).text) from None
        step = Step(label, draft.texts, file, operation.spot, spot)
        clashes = self._history.do(step, joining=isinstance(operation, Retype))
        return self._shown(file) | {
            "select": spot,
            "note": draft.note,
            "wrote": {self.project.name(path): self._versions.name(new or "") for path, (_, new) in step.texts.items()},
            "clashes": [self._clash(path, kept) for path, kept in clashes.items()],
        }

    @route
    def undo(self, back: bool) -> Json:
        step = self._history.step(back=back)
        return self._shown(step.file) | {"select": step.after}

    @route
    def copy(self, file: str, seen: dict[str, str], spot: Spot) -> Json:
        draft = self._draft(file, seen)
        snippet = edits.copy(draft[self.project.path(spot[0])], spot[1])
        return {"snippet": snippet, "needs": borrowing.needs(draft.main, layout.read(snippet))}

    @route
    def create(self, name: str, how: Literal["new", "copy", "extend"], original: str = "") -> str:
        """A tree's file, which is new, or a copy of the original, or extends it."""
        path = self.project.path(name if name.endswith((".yaml", ".yml")) else f"{name}.yaml")
        with self.project.writing:
            if path.exists():
                raise Error(f"there is a {self.project.name(path)} already; choose another name")
            if how == "new":
                text = edits.set_field(_NEW_TREE, ("name",), path.stem)
            else:
                make = borrowing.copied if how == "copy" else borrowing.extending
                text = make(self.project.workspace(), self.project.path(original), path)
            self.project.write(path, text.rstrip("\n") + "\n")
        return self.project.name(path)

    @route
    def swap(self, file: str, clashes: list[tuple[str, str]]) -> Json:
        """Give each file the text that was kept beside it, and keep its own there instead."""
        self.project.text(self.project.path(file))  # a refusal must come before any write
        step = Step("Use my version", {}, file)
        for names in clashes:
            one, other = paths = list(map(self.project.path, names))
            theirs, ours = map(self.project.text, paths)
            step.texts.update({one: (theirs, ours), other: (ours, theirs)})
        self._history.do(step)
        return self._shown(file)

    def _draft(self, file: str, seen: dict[str, str]) -> Draft:
        stale = {name: version for name, version in seen.items() if not self._is_at(name, version)}
        texts = {self.project.path(name): self._versions.text(version) for name, version in stale.items()}
        return Draft(self.project, self.project.path(file), texts)

    def _is_at(self, name: str, version: str) -> bool:
        path = self.project.path(name)
        return path.exists() and self._versions.name(self.project.text(path)) == version

    def _shown(self, file: str) -> Json:
        steps = {"undo": self._history.done, "redo": self._history.undone}
        labels = {verb: kept[-1].label if kept else "" for verb, kept in steps.items()}
        return document(self.project, self._versions, self.project.path(file)) | labels

    def _clash(self, path: Path, kept: Path) -> Json:
        theirs = self.project.text(path) if path.exists() else ""
        parts = [(theirs[start:end], new) for start, end, new in between(theirs, self.project.text(kept))]
        return {"file": self.project.name(path), "kept": self.project.name(kept), "differences": parts}


def _unreadable(error: TreeError, text: str) -> EditError:
    """The fault may be in what was typed, or in the file already."""
    try:
        layout.read(text)
    except TreeError as earlier:
        problem = earlier.problems[0]
        return EditError(f"first mend line {problem.place.line}, in the YAML tab: {problem.message}")
    return EditError(f"YAML would not read that: {error.problems[0].message}")
