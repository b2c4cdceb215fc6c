"""Makes the README's picture of the debugger, docs/images/debugger.svg. Run it from the project's root."""

import asyncio
import re
import sys
import tempfile
from pathlib import Path

from bt.debug.opening import open_at
from bt.debug.ui import Debugger
from bt.recording import Recording, start_recording
from bt.worlds import start_match

AGENT, NODE = "blue-truck-1", "Take the closest safe oil"
FROM_TICK = 60


def telling_tick(recording: Recording) -> int:
    """One at which the truck has just chosen among several wells, so that the table of scores shows."""
    ticks = recording.agent(AGENT).replay(FROM_TICK)
    return next(tick.number for tick in ticks if tick.plan.commands and tick.doing[-1].name == NODE)


async def photograph(recording: Recording) -> str:
    app = Debugger(*open_at(recording, AGENT, telling_tick(recording)))
    async with app.run_test(size=(140, 42)) as pilot:
        await pilot.pause(3)  # for the unit list to fill
        return app.export_screenshot(title="bt debug skirmish.btr")


def main(picture: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "skirmish.btr"
        with start_match("skirmish", engine="fused") as match, start_recording(path, match):
            match.play()
        svg = asyncio.run(photograph(Recording(path)))
    picture.parent.mkdir(parents=True, exist_ok=True)
    # Without its web font, the picture fetches nothing.
    picture.write_text(re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.S), encoding="utf-8")
    print(f"Wrote {picture}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "docs/images/debugger.svg"))
