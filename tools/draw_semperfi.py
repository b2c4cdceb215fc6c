"""Draw the README's picture of semperfi: `python tools/draw_semperfi.py`."""

from pathlib import Path

import bt

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "images" / "semperfi.png"

if __name__ == "__main__":
    PICTURE.parent.mkdir(parents=True, exist_ok=True)
    bt.render("semperfi", PICTURE)
    print(PICTURE)
