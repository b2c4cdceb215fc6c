import random
import sys
import traceback

import click

from tests.engines.agreement import check_one_tree


@click.command()
@click.argument("trees", default=100_000)
@click.argument("first_seed", default=0)
def main(trees: int, first_seed: int) -> None:
    """Play many drawn trees on both engines."""
    failures = 0
    for done, seed in enumerate(range(first_seed, first_seed + trees), 1):
        try:
            check_one_tree(random.Random(seed))
        except Exception:
            failures += 1
            print(f"seed {seed}:", traceback.format_exc(), flush=True)
        if done % 5000 == 0 or done == trees:
            print(f"{done:,} trees, {failures} failed", flush=True)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
