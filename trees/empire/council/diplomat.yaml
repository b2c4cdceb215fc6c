name: council diplomat
about: Starts no war of its own, and offers the general's victim no pact.
extends: ../diplomat.yaml
include: memory.yaml
silence:
  dead-rung: The general declares the wars, so the rung that would start one never gets past its check.
  interrupts: For the same reason, it has no preparations for war to interrupt.

root:
  selector:
    - name: Lull the victim
      if: rival == victim and not is_war(treaty)
      say: Keeping {victim} off its guard
      use: announce
      with: {stance: stand_down}
    - name: Press the attack
      if: rival == victim and winning
      say: No peace with {victim} while the general is winning
      use: announce
      with: {stance: stand_down}
    - use: base.root

subtrees:
  war_decision:
    name: Leave war to the general
    set:
      route: Route.none
