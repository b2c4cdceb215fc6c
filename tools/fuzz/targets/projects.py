"""What the editors' targets share: a designer's folder, as any system or text editor may have saved it."""

import re
import shutil
from pathlib import Path
from random import Random
from textwrap import dedent

from bt.language.source import SHIPPED
from tests.editing.conftest import FILES
from tools.fuzz.targets.base import Target, damage_text

NAMES = ["fresh", "FRESH", "load", "FULL", "rest", "é", "\ufb01t", "😀", "two words", "a: #b", "'", "not", "null", ""]
_OWN = {
    **{name: dedent(text).lstrip("\n") for name, text in FILES.items()},
    "coward.yaml": "extends: retreat\n",
    "short.yaml": "extends: wallets\nticks: 6\n",
}


class ProjectTarget(Target):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.root = folder.resolve() / "my project"
        self.trees = [path.read_bytes() for path in (*self.drawn_trees(30), SHIPPED / "retreat.yaml")]

    def lay_out(self, random: Random) -> Path:
        """Write the folder afresh, and choose a file to work on."""
        shutil.rmtree(self.root, ignore_errors=True)
        self.root.mkdir()
        texts = {name: text.encode() for name, text in _OWN.items()} | {"drawn.yaml": random.choice(self.trees)}
        chosen = random.choice([*texts, "miner.yaml", "miner.yaml", "drawn.yaml"])
        for name in random.choices([chosen, chosen, random.choice([*texts])], k=random.randrange(2)):
            texts[name] = damage_text(texts[name], texts["miner.yaml"], random)
        for name, text in texts.items():
            mark, ending = random.choice([b"", b"", b"\xef\xbb\xbf"]), random.choice([b"\n", b"\r\n"])
            (self.root / name).write_bytes(mark + text.replace(b"\n", ending))
        return self.root / chosen


def require_same_line_ends(before: str, after: str) -> None:
    if len(endings := {*re.findall(r"\r\n?|\n", before)}) == 1:
        assert {*re.findall(r"\r\n?|\n", after)} <= endings, "the line ends are mixed"
