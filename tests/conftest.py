import contextlib
import gc
import textwrap
import tracemalloc

import pytest
from hypothesis import HealthCheck, settings

import bt

settings.register_profile("bt", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.load_profile("bt")


@pytest.fixture(params=["py_trees", "fused"])
def engine(request):
    return request.param


@pytest.fixture
def write(tmp_path):
    """Write a file of indented text, and give its path."""

    def write(text, name="tree.yaml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def load(write, engine):
    """Load a tree from text, on each engine."""
    return lambda text, **options: bt.load(write(text), engine=engine, **options)


@pytest.fixture
def play(load):
    """Tick a new agent once for each view, and spell each plan as `STATUS -cancelled +issued`."""

    def play(text, *views, ticks=0, **options):
        agent = load(text, **options).agent()
        return [spell(agent.tick(view)) for view in views or [{}] * ticks]

    return play


@contextlib.contextmanager
def memory_held():
    """Gives a function: the bytes that were taken inside this block and are still held, or their peak."""

    def held(peak=False):
        gc.collect()
        return tracemalloc.get_traced_memory()[peak]

    gc.collect()  # which also empties Python's free lists, so that what ran before does not change the count
    tracemalloc.start()
    try:
        yield held
    finally:
        tracemalloc.stop()


def spell(plan):
    def word(command):
        return command.name + "".join(f":{value}" for value in command.args.values())

    return " ".join(
        [plan.status.value, *(f"-{word(c)}" for c in plan.cancelled), *(f"+{word(c)}" for c in plan.commands)]
    )
