"""What traced code calls to report the value of each term."""

from functools import lru_cache
from typing import Any

from bt.language.expressions.terms import Term
from bt.replay.tick import Reading
from bt.state.agent_state import AgentState


class Watcher(AgentState):
    reading: Reading
    """The one that is being worked out."""

    def see(self, term: Term, value: Any) -> Any:
        self.reading.values[term] = value
        return value

    def sighting(self, term: Term) -> tuple[Term, Reading] | None:
        """Where the value just seen can be found again. A tick does not keep a value that is none."""
        return None if self.reading.values[term] is None else (term, self.reading)

    def see_again(self, term: Term, sighting: tuple[Term, Reading]) -> Any:
        """The value of a term that is like one seen before. Its parts are given their values too."""
        earlier, values = sighting[0], sighting[1].values
        for part, same in _counterparts(term, earlier):
            if same in values:
                self.reading.values[part] = values[same]
        return values[earlier]


@lru_cache(128)  # a loop asks for each of its items
def _counterparts(term: Term, alike: Term) -> list[tuple[Term, Term]]:
    return list(zip(term.walk(), alike.walk(), strict=True))
