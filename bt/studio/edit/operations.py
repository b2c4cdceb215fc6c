"""What the editor can be asked to do. Each operation changes a draft, and gives what to select afterwards."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec

from bt.editing import borrowing, edits, layout, placing, refactoring
from bt.editing.layout import Address
from bt.editing.splices import Changes, EditError, Splice, apply
from bt.editing.workspace import Workspace
from bt.language.definition import fold_name
from bt.language.document import Mapping, Scalar
from bt.language.files import SECTIONS, File
from bt.runtime.registry import vocabulary
from bt.studio.edit.document import survey_of
from bt.studio.edit.history import Spot, Texts
from bt.studio.project import SHIPPED, Project


class Draft:
    """The files as the browser showed them, with the changes so far."""

    def __init__(self, project: Project, path: Path, seen: dict[Path, str]) -> None:
        self.project, self.path, self.note = project, path, ""
        self.workspace: Workspace = project.workspace(seen)
        self._new: dict[Path, str] = {}
        self._overridden: set[tuple[Path, Address]] = set()

    @property
    def texts(self) -> Texts:
        return {path: (self.workspace.source(path).text, new) for path, new in self._new.items()}

    @property
    def main(self) -> File:
        if not (survey := survey_of(self.workspace, self.path)):
            raise EditError("this file cannot be read as a tree")
        return survey.definition.files[-1]

    def __getitem__(self, path: Path) -> str:
        return self._new[path] if path in self._new else self.workspace.source(path).text

    def __setitem__(self, path: Path, text: str) -> None:
        self._new[path] = text

    def splice(self, changes: Changes) -> None:
        for path, splices in changes.items():
            self[path] = apply(self[path], splices)

    def own(self, spot: Spot) -> Path:
        """The file in which to change what is there. What is inherited from a shipped tree is written out first."""
        path, at = self.project.path(spot[0]), spot[1]
        if path == self.path or not path.is_relative_to(SHIPPED):
            return path
        if (entry := (path, at[:1] if at[:1] == ("root",) else at[:2])) not in self._overridden:
            self[self.path] = borrowing.override(self[self.path], self.main, path, at)
            self._overridden.add(entry)
            self.note = f"{self.path.name} now has its own '{entry[1][-1]}', in place of the one in {path.name}."
        return self.path


class Operation(msgspec.Struct, tag=str.lower, tag_field="do", forbid_unknown_fields=True):
    spot: Spot

    def apply(self, draft: Draft) -> Spot:
        path = draft.own(self.spot)
        draft[path], at = self.edit(draft[path], self.spot[1])
        return draft.project.name(path), at

    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        raise NotImplementedError

    def __post_init__(self) -> None:
        if not self.spot[1] and not isinstance(self, Retype | Fix):
            raise ValueError("this cannot be done to the whole file")


class Add(Operation):
    where: placing.Where
    snippet: str
    needs: list[borrowing.Need] = []

    def apply(self, draft: Draft) -> Spot:
        spot = super().apply(draft)
        if self.needs and (text := borrowing.declare(draft[draft.path], draft.main, self.needs)) != draft[draft.path]:
            draft[draft.path], draft.note = text, "The declarations that this node needs came with it."
        return spot

    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        return placing.place(text, at, self.where, self.snippet)


class Move(Operation):
    to: Spot
    where: placing.Where

    def apply(self, draft: Draft) -> Spot:
        source, target, at = draft.own(self.spot), draft.own(self.to), self.spot[1]
        if source == target:
            draft[target], at = placing.move(draft[target], at, self.to[1], self.where)
        else:
            snippet, draft[source] = edits.copy(draft[source], at), placing.remove(draft[source], at)[0]
            draft[target], at = placing.place(draft[target], self.to[1], self.where, snippet)
        return draft.project.name(target), at


class Remove(Operation):
    """A node."""

    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        return placing.remove(text, at)


class Duplicate(Operation):
    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        return placing.place(text, at, "after", edits.copy(text, at))


class Wrap(Operation):
    kind: str

    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        return edits.wrap(text, at, self.kind), at


class Change(Operation):
    kind: str

    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        return edits.change_kind(text, at, self.kind), at


class Set(Operation):
    """A field or a declaration: to a text, or to what some YAML says."""

    value: str
    yaml: bool = False

    def apply(self, draft: Draft) -> Spot:
        # Scenarios name nodes, so they follow a rename, if the name is of this node alone.
        path, at = draft.project.path(self.spot[0]), self.spot[1]
        renames = at[-1] == "name" and at[:-1] and not path.is_relative_to(SHIPPED)
        if renames and isinstance(old := layout.item_at(top := draft.workspace.document(path), at), Scalar):
            others = (file for file in draft.workspace.files(path) if file != path)
            named = any(fold_name(old.text) in fold_name(draft.workspace.source(file).text) for file in others)
            if named and sum(one.text == old.text for one in layout.scalars(top)) == 1:
                with suppress(EditError):  # then `bt check` names the scenarios that are left behind
                    draft.splice(refactoring.rename(draft.workspace, path, layout.start(old) + 1, self.value))
                    return self.spot
        return super().apply(draft)

    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        return (edits.put if self.yaml else edits.set_field)(text, at, self.value), at


class Unset(Operation):
    def apply(self, draft: Draft) -> Spot:
        if len(self.spot[1]) == 2 and self.spot[1][0] != "root" and draft.own(self.spot) and draft.note:
            raise EditError("this is inherited, so it can be changed here, but not deleted")
        return super().apply(draft)

    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        """A mapping goes with its last entry, unless it is a node or makes one."""
        holder = layout.item_at(layout.read(text), at[:-1])
        if len(at) > 1 and holder and len(layout.children(holder)) == 1 and _is_optional(at[:-1]):
            at = at[:-1]
        return edits.delete(text, at), at


class Extract(Operation):
    name: str

    def apply(self, draft: Draft) -> Spot:
        path = draft.project.path(self.spot[0])
        draft.splice(refactoring.extract_subtree(draft.workspace, path, self.spot[1], self.name))
        return self.spot


class Rename(Operation):
    """A declaration, with all its uses."""

    name: str

    def apply(self, draft: Draft) -> Spot:
        path, at = draft.project.path(self.spot[0]), self.spot[1]
        holder = layout.item_at(draft.workspace.document(path), at[:-1])
        if not isinstance(holder, Mapping) or not (key := holder.keys.get(str(at[-1]))):
            raise EditError("there is no declared name here")
        draft.splice(refactoring.rename(draft.workspace, path, layout.start(key) + len(key.style), self.name))
        return self.spot[0], (*at[:-1], self.name + "".join(key.text.partition("(")[1:]))


class Retype(Operation):
    """The whole text, which need not be sound."""

    text: str

    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        ending = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        if found := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", self.text):
            raise EditError(f"a YAML file cannot hold the control character {ord(found[0]):#04x}")
        return re.sub(r"\r\n?|\n", ending, self.text), at


class Fix(Operation):
    splice: Splice

    def edit(self, text: str, at: Address) -> tuple[str, Address]:
        return apply(text, [self.splice]), at


def _is_optional(at: Address) -> bool:
    words = vocabulary()
    return at[0] in SECTIONS if len(at) == 1 else at[-1] in words.owners.keys() - {*words.kinds, *words.branching}


AnyOperation = Add | Move | Remove | Duplicate | Wrap | Change | Set | Unset | Extract | Rename | Retype | Fix
