"""Play many drawn trees on both engines: `python -m tools.compare_engines [TREES] [FIRST_SEED]`."""

import random
import sys
import traceback

from tests.engines.agreement import check_one_tree


def main(trees: int = 100_000, first: int = 0) -> int:
    failures = 0
    for done, seed in enumerate(range(first, first + trees), 1):
        try:
            check_one_tree(random.Random(seed))
        except Exception:
            failures += 1
            print(f"seed {seed}:", traceback.format_exc(), flush=True)
        if done % 5000 == 0 or done == trees:
            print(f"{done:,} trees, {failures} failed", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
