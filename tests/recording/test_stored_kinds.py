import json
from pathlib import Path

import bt
from tests.conftest import spell

STORED = Path(__file__).with_name("kinds-1.btr")


def test_a_first_version_recording_of_every_kind_replays_as_it_was_played():
    """If this fails, a change to a kind's meaning or slots needs a new format version and a migration."""
    agents = bt.Recording(STORED).agents
    replayed = {name: [spell(tick.plan) for tick in agent.replay()] for name, agent in agents.items()}
    assert replayed == json.loads(STORED.with_suffix(".json").read_text())
