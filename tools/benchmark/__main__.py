"""Print the tables of docs/speed.md: `python -m tools.benchmark [SECTION...]`."""

import platform
import sys

from tools.benchmark import crowds, editing, interfaces, lists, peers, readers, studio, studio_watch, sweeps

SECTIONS = {
    section.__name__: section
    for section in (
        peers.peer,
        lists.board,
        lists.explaining,
        lists.scaling,
        lists.sharing,
        readers.readers,
        crowds.libraries,
        crowds.ladders,
        crowds.scale,
        crowds.memory,
        interfaces.shipped,
        interfaces.recording,
        interfaces.serving,
        interfaces.frames,
        interfaces.files,
        interfaces.starting,
        editing.editing,
        studio.studio,
        studio_watch.studio_watch,
        sweeps.worlds,
        sweeps.sweeping,
    )
}

if __name__ == "__main__":
    if set(sys.argv[1:]) - SECTIONS.keys():
        sys.exit(f"The sections are {', '.join(SECTIONS)}.")
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n{name}\n")
        for number, row in enumerate(SECTIONS[name]()):
            print("|", " | ".join(row), "|", flush=True)
            if not number:
                print("|---" + "|--:" * (len(row) - 1) + "|")
