"""A recording from elsewhere, and the project's files that it was made with."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from bt.debug.rerun import Played
from bt.errors import Error
from bt.language.definition import Definition
from bt.language.file_kinds import sort_of, yaml_files
from bt.matches import Setup, load_setup
from bt.recording import Recording
from bt.replay.survey import Survey
from bt.review.diffs.decisions import compare_decisions
from bt.review.pictures.picture import picture_of
from bt.review.pictures.recorded_overlay import Playback
from bt.review.web.model import Json
from bt.runtime.tree import load_definition
from bt.studio.project import SHIPPED, Project
from bt.text import counted, listing, printable


def match_of(project: Project, recording: Recording) -> Played | None:
    """The match file of its name, world and trees, with its seed and constants. A rerun finds out if that is all."""
    about = recording.about
    if not (recording.turns and isinstance(seed := about.get("seed"), int)):
        return None
    for path in _files(project):
        with suppress(Error):  # a broken file is another match, for all that can be told
            if sort_of(path) == "match" and (setup := _as_recorded(load_setup(path), recording)):
                turns = recording.turns[-1].number + 1
                return Played(replace(setup, seed=seed, ticks=max(setup.ticks, turns)), recording)
    return None


def _as_recorded(setup: Setup, recording: Recording) -> Setup | None:
    if [setup.name, setup.world, list(setup.sides)] != [
        recording.about.get(key) for key in ("match", "world", "sides")
    ]:
        return None
    sides = dict(setup.sides)
    for (name, title), agent in {(one.side, one.role): one for one in recording.agents.values() if one.ticks}.items():
        role = sides[name].roles.get(title) if name in sides else None
        if not role or Path(role.tree).name != _parts(agent.tree())[-1]:
            return None
        role = replace(role, constants=dict(agent.tree().overrides))
        sides[name] = replace(sides[name], roles={**sides[name].roles, title: role})
    return setup.seated(sides)


def file_of(project: Project, tree: Definition) -> Path | None:
    """A recording names a file as the game did, so the best is the one whose path ends most alike."""
    parts = _parts(tree)

    def fits(file: Path) -> bool:
        ending = file.relative_to(SHIPPED.parent).parts if file.is_relative_to(SHIPPED) else (file.name,)
        return parts[-len(ending) :] == ending

    return max(filter(fits, _files(project)), key=lambda one: _alike(one.parts, parts), default=None)


def first_changes(project: Project, path: Path, instead: Mapping[str, str], survey: Survey) -> Json:
    """For each unit, the first of its ticks that the project's files, as they are now, would decide differently."""
    recording = Recording(path)
    differences, edited, missing, refusals = [], [], [], []
    for parts, old in {_parts(tree): tree for tree in recording.trees}.items():
        if not (file := file_of(project, old)):
            missing.append(parts[-1])
            continue
        name = instead.get(project.name(file), project.name(file))
        try:
            if _texts(new := load_definition(project.path(name), trusting=True)) != _texts(old):
                differences += compare_decisions(old, new, Playback(picture_of(old), recording, survey=survey)).changed
                edited.append(name)
        except Error as error:  # the other trees can still be tried
            refusals.append(str(error))
    rows = []
    for one in sorted(differences, key=lambda one: one.now or 0):
        turn = moment_of(recording, one.agent, one.tick)
        rows.append({"unit": one.agent, "turn": turn, "old": one.old, "new": one.new, "because": one.because})
    if edited:
        words = f"{counted(len(rows), 'unit') if rows else 'No unit'} would decide differently."
    else:
        words = "The edit cannot be tried." if refusals else "No tree here has been edited since this was recorded."
    notes = [f"Edited: {listing(edited)}."] if edited else []
    notes += [f"Not in this project: {listing(missing)}."] if missing else []
    notes += [survey.caveat] if survey.caveat else []
    return {"words": words, "note": printable(" ".join(notes)), "refusals": refusals, "differences": rows}


def moment_of(recording: Recording, unit: str, tick: int) -> int:
    """Where a unit's own tick is on the timeline."""
    return recording.agents[unit].turn_of(tick) if recording.turns else tick


def _files(project: Project) -> list[Path]:
    """The project's own first."""
    paths = (path.resolve() for root in (project.root, SHIPPED) for path in yaml_files(root))
    return list(filter(project.holds, paths))


def _parts(tree: Definition) -> tuple[str, ...]:
    return PurePosixPath(tree.files[-1].source.name.replace("\\", "/")).parts or ("",)


def _alike(one: tuple[str, ...], other: tuple[str, ...]) -> list[bool]:
    return [a == b for a, b in zip(one[::-1], other[::-1], strict=False)]


def _texts(tree: Definition) -> list[str]:
    return [file.source.text for file in tree.files]
