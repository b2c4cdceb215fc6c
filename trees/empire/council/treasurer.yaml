name: council treasurer
about: Saves for the general's war, since minerals cost no upkeep, and turns them into fighters when it starts.
extends: ../treasurer.yaml
include: [memory.yaml, ../purchases.yaml]

constants:
  FIGHTER_COST: 20          # in BC

root:
  selector:
    - name: No war in sight
      if: victim == None
      use: base.root
    - name: Open the war chest
      if: striking and minerals >= prices.fighter
      sequence:
        - command: buy
          with:
            item: fighter
            count: as_many_as(minerals, fighter)
        - set:
            war_chest: 0
    - name: Save for the war
      say: Saving for the war with {victim}
      set:
        war_chest: floor(minerals / prices.fighter) * FIGHTER_COST
