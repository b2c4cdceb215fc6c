"""A path as a designer writes it, on any system."""

import os
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize


def on_disk(written: str, folder: Path) -> str:
    """With forward slashes, and spelt as its folders list it. macOS opens a name in any case, and keeps that spelling,
    so one file would pass for two."""
    names = written.replace("\\", "/").split("/")
    for index, name in enumerate(names):
        if not os.path.exists(path := folder / "/".join(names[: index + 1])):  # noqa: PTH110 - overlong names
            break
        if path.name == name != ".." and os.path.exists(path.parent / name.swapcase()):  # noqa: PTH110
            with suppress(OSError):
                listed = os.listdir(path.parent)  # noqa: PTH208
                alike = (one for one in listed if _folded(one) == _folded(name))
                names[index] = name if name in listed else next(alike, name)
    return "/".join(names)


def _folded(name: str) -> str:
    return normalize("NFD", name).casefold()
