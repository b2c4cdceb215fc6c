import faulthandler
import resource
import signal
import time
import traceback
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

import bt
from tools import fuzz
from tools.fuzz.targets import TARGETS, Target

CASE_SECONDS = 5
MEMORY_BYTES = 2_000_000_000


class Hang(BaseException):
    """Not an Exception, so that no handler in the product can turn it into a message."""


@click.command(help=fuzz.__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--minutes", default=10.0, show_default=True, help="CPU time for each target.")
@click.option("--seed", default=0, show_default=True)
@click.option("--case", type=int, help="Run only this case, and let its exception out.")
def main(names: tuple[str, ...], minutes: float, seed: int, case: int | None) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _hang)
    faults = 0
    for name in names or TARGETS:
        with TemporaryDirectory() as folder:
            target = TARGETS[name](Path(folder))
            if case is None:
                faults += _campaign(name, target, seed, minutes)
            else:
                target.run(Random(f"{seed} {case}"))
    raise SystemExit(bool(faults))


def _campaign(name: str, target: Target, seed: int, minutes: float) -> int:
    started, outcomes, faults = time.process_time(), Counter[str](), set[str]()
    for case in count():
        if time.process_time() - started > minutes * 60:
            break
        faulthandler.dump_traceback_later(600, exit=True)  # for a hang that lets no signal through
        try:
            signal.setitimer(signal.ITIMER_PROF, CASE_SECONDS)
            target.run(Random(f"{seed} {case}"))
            outcomes["accepted"] += 1
        except KeyboardInterrupt:  # ends this target early, with its tally
            break
        except bt.Error:
            outcomes["refused"] += 1
        except (Exception, Hang) as error:
            outcomes["faulty"] += 1
            frames = traceback.extract_tb(error.__traceback__)
            last = next((one for one in reversed(frames) if "/bt/" in one.filename), frames[-1])
            where = f"{type(error).__name__} at {last.filename}:{last.lineno}"
            if where not in faults:
                faults.add(where)
                click.echo(f"{name} --seed {seed} --case {case}: {where}: {str(error)[:150]!a}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            faulthandler.cancel_dump_traceback_later()
    tally = ", ".join(f"{outcomes[word]:,} {word}" for word in ("accepted", "refused", "faulty"))
    click.echo(f"{name}: {outcomes.total():,} cases in {(time.process_time() - started) / 60:.1f} CPU minutes: {tally}")
    return len(faults)


def _hang(*_: object) -> None:
    raise Hang(f"still at it after {CASE_SECONDS} CPU seconds")


main()
