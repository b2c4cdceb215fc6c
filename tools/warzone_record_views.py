"""Records what the game sends in one match, for the tests that run without it.

python tools/warzone_record_views.py tests/worlds/warzone/recorded_views.json.xz
"""

import lzma
import sys
from pathlib import Path
from unittest.mock import patch

import msgspec

from bt.worlds import start_match
from bt.worlds.warzone.game import Game
from bt.worlds.warzone.messages import Result, Turn

OPENING = 10
EVERY = 20
"""After the opening, one turn in this many is kept, with those that bring news of research."""


def main(file: Path) -> None:
    messages: list[object] = []
    receive = Game.receive

    def overhear(game: Game, kind: type) -> object:
        message: object = receive(game, kind)
        if isinstance(message, Turn):
            if message.time < OPENING or round(message.time) % EVERY == 0 or message.researched:
                messages.append(message)
        elif not isinstance(message, Result):
            messages.append(message)
        return message

    with patch.object(Game, "receive", overhear), start_match("warzone-champion", engine="fused") as match:
        if match.play().winner != "trees":
            sys.exit("The tests expect a match that the trees won; try again.")
    file.write_bytes(lzma.compress(msgspec.json.encode(messages)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
