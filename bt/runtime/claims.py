"""Claims after a restore or a reload."""

from bt.lowering.program import Program
from bt.state.agent_state import AgentState
from bt.state.claims import HeldClaim


def retake_claims(agent: AgentState, program: Program, *, wait: bool) -> bool:
    """Claim again all that the agent's running nodes hold, and tell whether it could. It may `wait` for the rest."""
    places = agent.team.claim_table
    held = [agent.progress[slot.index] for slot in program.progress if slot.holds is HeldClaim]
    places.disown(agent.id)
    agent.team.dismiss_dropped()
    refused = [wanted for wanted in held if wanted and places.claim(agent, agent.id, *wanted)]
    places.free_reserved(agent.id)
    for wanted in refused if wait else ():
        places.queue(agent.id, *wanted)
    return not refused
