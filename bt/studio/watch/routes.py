"""What Watch asks for. Each request names its whole place, so tabs and the Back button need no state here."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from msgspec import Meta, Struct

from bt.debug.live import LiveMatch
from bt.debug.rerun import Played, Saves
from bt.errors import Error, NotFoundError
from bt.matches import load_setup
from bt.matches.world import Closing
from bt.recording import Recording, is_recording
from bt.review.web.model import Json, tree_model
from bt.studio.features import Feature, route
from bt.studio.project import Project
from bt.studio.watch.recorded import file_of
from bt.studio.watch.surveys import Subject
from bt.studio.watch.viewer import Viewer
from bt.text import crash
from bt.worlds import find_world, start_match

_FILES_OPEN = 4
Count = Annotated[int, Meta(ge=0)]


class At(Struct, forbid_unknown_fields=True):
    source: str
    """A match file or a recording, or a name given to `show`."""
    unit: str = ""
    tick: int | None = None
    """On the timeline: a match's turn, or else the unit's tick."""


class Watch(Feature):
    name = "watch"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.viewers: dict[str, Viewer] = {}
        self._stamps: dict[str, object] = {}
        """Of the sources that are files, the last opened last."""

    def show(self, name: str, source: Recording | LiveMatch, resources: ExitStack | None = None) -> Viewer:
        """Make it a source, in place of any of that name. The resources are closed with it."""
        self.forget(name)
        self.viewers[name] = Viewer(source, resources or ExitStack())
        return self.viewers[name]

    def forget(self, name: str) -> None:
        self._stamps.pop(name, None)
        if viewer := self.viewers.pop(name, None):
            viewer.close()

    def close(self) -> None:
        with ExitStack() as stack:
            for name in self.viewers:
                stack.callback(self.forget, name)

    def viewer(self, at: At) -> Viewer:
        """Looking at that place, or the nearest."""
        if not (viewer := self.viewers.get(at.source)):
            raise NotFoundError(f"{at.source} is no longer open; reload the page")
        viewer.look(at.unit, at.tick)
        return viewer

    @route
    def open(self, source: str, start: bool = False, seed: int | None = None) -> Json:
        """A match whose game is another program waits for `start`, which also begins a match again."""
        if start or source not in self.viewers or self._is_replaced(source):
            path = self.project.path(source)
            if is_recording(path):
                self.show(source, Recording(path))
            elif waiting := self._play(source, path, start, seed):
                return {"waiting": waiting}
            self._stamps[source] = _stamp(path)
            for name in list(self._stamps)[:-_FILES_OPEN]:
                self.forget(name)
        return self.viewers[source].about()

    def _is_replaced(self, source: str) -> bool:
        viewer = self.viewers[source]
        return (
            source in self._stamps and not viewer.player.live and self._stamps[source] != _stamp(viewer.recording.path)
        )

    def _play(self, source: str, path: Path, start: bool, seed: int | None) -> str:
        setup = load_setup(path)
        world = find_world(setup.world)
        is_outside = isinstance(world, type) and issubclass(world, Closing)
        if is_outside and not start:
            return setup.world
        self.forget(source)
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="bt-studio-")))
            try:
                match = stack.enter_context(start_match(setup, seed=seed, engine="fused"))
            except Error:
                raise
            except Exception as error:  # a game's own world may raise anything
                raise Error(f"The match could not start: {crash(error)}") from error
            stack.callback((live := LiveMatch(match, folder / "match.btr")).close)
            played = Played(match.setup, live.recording, Saves(match, folder).by_turn)
            self.show(source, live, stack.pop_all()).played = played
        return ""

    @route
    def news(self, at: At) -> Json:
        return self.viewer(at).news()

    @route
    def frame(self, at: At, opened: frozenset[str] = frozenset(), terrain: str = "") -> Json:
        return self.viewer(at).frame(opened, terrain)

    @route
    def tree(self, at: At, tree: Count) -> Json:
        viewer = self.viewer(at)
        file = file_of(self.project, viewer.definition(tree))
        return tree_model(viewer.picture(tree)) | {"file": file and self.project.name(file)}

    @route
    def units(self, at: At, search: str, start: Count, count: Annotated[int, Meta(ge=0, le=500)]) -> Json:
        return self.viewer(at).units(search, start, count)

    @route
    def select(self, at: At, unit: str = "", piece: str = "", tick: int | None = None, node: str = "") -> Json:
        """The place of another unit at the same game time, or at a tick of its own."""
        return self.viewer(at).select(unit, piece, tick, node)

    @route
    def why(self, at: At, boxes: list[int], visit: Count | None = None) -> Json:
        """`boxes` are the calls that lead to a node, and then the node. `visit` is the last on the way there."""
        return self.viewer(at).why(boxes, visit)

    @route
    def move(self, at: At, how: Literal["play", "go", "next", "previous", "wait"], amount: int = 1) -> Json:
        """Until the answer says `done`, ask again with `wait`."""
        return self.viewer(at).move(how, amount)

    @route
    def breakpoint(self, at: At, everyone: bool, boxes: tuple[int, ...] = (), text: str = "") -> str:
        """Set one on a node or an expression or, if it is there, take it away."""
        return self.viewer(at).toggle(boxes, text, everyone)

    @route
    def unbreak(self, at: At, number: Count) -> None:
        del self.viewer(at).player.breakpoints.all[number : number + 1]

    @route
    def survey(self, at: At, subject: Subject, tree: Count, again: bool = False) -> Json:
        """Until the answer has a `result`, ask again."""
        viewer = self.viewer(at)
        viewer.definition(tree)
        return viewer.surveys.ask(subject, tree, viewer.session.unit.name, again)


def _stamp(path: Path) -> object:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
