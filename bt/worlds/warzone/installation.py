"""Finds the installed game, and the maps that it ships."""

import os
import re
import shutil
import zipfile
from pathlib import Path
from typing import NamedTuple

from bt.errors import Error

INSTALL = "sudo apt-get install --no-install-recommends warzone2100"

# A level's entry in the game's list of maps; type 14 is a skirmish at the first technology level.
_LEVEL = re.compile(r"^level\s+(\S+)\s+players\s+(\d+)\s+type\s+14\b", re.MULTILINE)


class Installation(NamedTuple):
    program: Path
    maps: dict[str, int]
    """Each map's number of start positions."""


def find_program() -> Path | None:
    # Debian's games folder is missing from the PATH of root, cron and most containers.
    found = shutil.which(os.environ.get("BT_WARZONE") or "warzone2100", path=_search_path())
    return Path(found).resolve() if found else None


def find_installation() -> Installation:
    program = find_program()
    if program is None:
        named = os.environ.get("BT_WARZONE")
        cause = f"BT_WARZONE is {named}, which is not a program" if named else "Warzone 2100 is not installed"
        raise Error(f"{cause}. On Debian or Ubuntu, install the game with:\n    {INSTALL}")
    share = program.parent.parent / "share"
    for archive in (share / "games/warzone2100/mp.wz", share / "warzone2100/mp.wz"):
        if zipfile.is_zipfile(archive):
            levels = zipfile.Path(archive, "addon.lev").read_text("latin-1")
            return Installation(program, {name: int(seats) for name, seats in _LEVEL.findall(levels)})
    raise Error(f"Warzone 2100's maps (mp.wz) are not under {share}. Install the game with:\n    {INSTALL}")


def _search_path() -> str:
    return os.pathsep.join([*os.get_exec_path(), "/usr/games", "/usr/local/games"])
