name: champion-soldier
about: Goes where the commander says, never ahead of its friends, and gets mended when hurt.
include: [../rts/vocabulary.yaml, orders.yaml]

constants:
  CLOSE_ENOUGH: 3
  FOCUS: true
  GUNS: [MG5TWINROTARY, MG4ROTARYMk1, MG3Mk1, MG2Mk1, MG1Mk1]
  HURT: 50
  NERVE: 1.4
  LAST_STAND: 10

enums:
  Group: [army, wounded]

types:
  Enemy: {id: text, health: number, cost: number, armed: bool, kind: Unit}

inputs:
  armed: bool
  weapon: text or none
  in_reach: list[Enemy]
  x: number
  y: number
  health: number
  support: number
  danger: number
  home_distance: number
  threat_distance: number

blackboard:
  group: army

define:
  near(point, other_x, other_y): hypot(point.x - other_x, point.y - other_y) <= CLOSE_ENOUGH
  from_core: hypot(core.x - x, core.y - y)

root:
  selector:
    - name: Get mended
      if: armed and health < HURT and mechanics > 0
      claim: "'workshop'"
      limit: mechanics * 2
      say: Going back to be mended
      command: retreat
      until: done or health > 85 or mechanics == 0
    - name: Fall back
      if: home_distance > LAST_STAND and (stance == "regroup" or danger > support * NERVE and threat_distance < 10)
      say: Falling back
      let:
        refuge: core if from_core > 6 and stance != "regroup" else post
      command: move
      with: {x: refuge.x, y: refuge.y}
      until: done or elapsed >= 3
    - name: Keep behind the army
      if: not armed
      selector:
        - let:
            heading: rear
          if: not near(rear, x, y)
          command: advance
          with: {x: heading.x, y: heading.y}
          until: done or not near(rear, heading.x, heading.y)
        - check: true
    - name: Shoot the weakest
      if: FOCUS
      pick: enemy in in_reach
      where: enemy.kind != vtol
      best: -enemy.health + (60 if (enemy.kind == cyborg) == (weapon in GUNS) else 0) + (30 if enemy.armed else 0)
      then:
        command: attack
        with: {target: enemy.id}
        until: done
    - name: Advance
      let:
        heading: target
      if: not near(target, x, y)
      say: "{stance}"
      command: advance
      with: {x: heading.x, y: heading.y}
      until: done or not near(target, heading.x, heading.y) or elapsed > 20
    - name: Hold
      say: Holding
      check: true
