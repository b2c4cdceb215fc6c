name: champion-factory
about: Saves up for half-tracks, then mixes cannons and machine guns to suit what the enemy has been seen to field.
extends: ../rts/factory.yaml
include: signals.yaml

constants:
  SPARE_POWER: 20
  BODIES:
    truck: [Body1REC]
    tank: [Body11ABT, Body5REC, Body1REC]
    cyborg: [CyborgLightBody]
  TURRETS:
    truck: [Spade1Mk1]
    cyborg: [CyborgRotMG, CyborgChaingun]
  OPENING: 270              # seconds
  FEWEST_TRUCKS: 3
  TANKS_PER_MECHANIC: 4
  MOST_CANNONS: 0.75
  GENERATOR_FUND: 70
  DERRICKS_PER_GENERATOR: 4

define:
  # The game pays bills in order, so a generator would wait behind the tanks.
  spare: GENERATOR_FUND if standing.derrick > owned.generator * DERRICKS_PER_GENERATOR else SPARE_POWER
  # In a siege, new trucks are shot as they come out.
  trucks_affordable: now < OPENING or power >= spare and stance != defend

root:
  memory: true
  selector:
    - name: Trucks
      if: kind == factory and forces.truck < (trucks_wanted if trucks_affordable else FEWEST_TRUCKS)
      use: make
      with: {unit: truck}
    - name: Save up
      if: power < spare or not has(GUNS)
      say: Waiting for power or a weapon
      check: true
    - name: Wait for half-tracks
      about: Machine guns do half the damage to them, and they cost little more than wheels.
      if: now < OPENING and stance == gather and 'HalfTrack' not in parts
      say: Waiting for half-tracks
      check: true
    - name: Cyborgs
      if: kind == cyborg_factory
      use: make
      with: {unit: cyborg}
    - name: Mechanics
      if: has(REPAIR_TURRETS) and forces.tank - mechanics >= (mechanics + 1) * TANKS_PER_MECHANIC
      claim: "'mechanic'"           # one factory at a time
      use: make
      with: {unit: tank, turrets: REPAIR_TURRETS}
    - name: Cannons, against armour
      if: has(CANNONS)
      chance: min(MOST_CANNONS, 1 - soft_share)
      use: make
      with: {unit: tank, turrets: CANNONS}
    - name: Machine guns, against cyborgs
      use: make
      with: {unit: tank, turrets: GUNS}
