name: champion-factory
about: Trucks, then tanks with the weapon that suits what the enemy has been seen to field.
extends: ../rts/factory.yaml
include: orders.yaml

constants:
  SPARE_POWER: 20
  GUNS: [MG5TWINROTARY, MG4ROTARYMk1, MG3Mk1, MG2Mk1, MG1Mk1]
  CANNONS: [Cannon5VulcanMk1, Cannon1Mk1]
  SPANNERS: [HeavyRepair, LightRepair1]
  LEAST_GUNS: 0.25

root:
  memory: true
  selector:
    - name: Trucks
      if: kind == factory and forces.truck < trucks_wanted
      use: make
      with: {unit: truck}
    - name: Tanks
      if: kind == factory and power >= SPARE_POWER and can_make(tank)
      memory: true
      selector:
        - name: Mechanic
          if: short_of_mechanics and any(turret in parts for turret in SPANNERS)
          claim: "'mechanic'"
          use: make_tank
          with: {turrets: SPANNERS}
        - name: Cannon, against armour
          chance: 1 - max(LEAST_GUNS, soft_share)
          if: any(turret in parts for turret in CANNONS)
          use: make_tank
          with: {turrets: CANNONS}
        - name: Machine gun, against cyborgs
          use: make_tank
          with: {turrets: GUNS}
    - name: Cyborgs, where the match began with their factory
      if: kind == cyborg_factory and power >= SPARE_POWER
      use: make
      with: {unit: cyborg}
    - name: Idle
      say: Waiting for power or a weapon
      check: true

subtrees:
  make_tank(turrets):
    say: Making a tank
    command: produce
    with:
      unit: tank
      bodies: BODIES.tank
      propulsions: PROPULSIONS.tank
      turrets: turrets
    until: done
