name: soldier
about: Stands with the reserve until the commander launches the next wave, then attacks with it.
include: [../roles/rts/soldier.yaml, team.yaml]

constants:
  CLOSE_ENOUGH: 3
  HURT: 50                  # per cent
  MENDED: 85
  NERVE: 1.4                # the worst odds that a soldier will face
  GUNSHOT: 10
  LAST_STAND: 10            # this close to home there is nowhere to run

enums:
  Group: [reserve, assault]

inputs:
  home: Point               # only its position, so that it can be kept as a point

blackboard:
  group: reserve
  my_wave: 0

define:
  outgunned: danger > support * NERVE and threat_distance < GUNSHOT
  refuge: home
  appeal(enemy): -enemy.health
  goal: target if group == assault else post
  close_to(point, other_x, other_y): hypot(point.x - other_x, point.y - other_y) <= CLOSE_ENOUGH

root:
  selector:
    - name: Enlist
      if: my_wave == 0
      say: Joining wave {my_wave}
      set:
        my_wave: wave + 1
    - name: Set out
      if: group == reserve and wave >= my_wave
      say: Setting out with wave {my_wave}
      set:
        group: assault
    - use: get_mended
    - use: fall_back
    - use: shoot
    - name: Attack
      if: group == assault
      say: Attacking with wave {my_wave}
      use: march
    - name: Guard
      say: Guarding the base until wave {my_wave} leaves
      use: march

subtrees:
  march:
    selector:
      - name: Advance
        let:
          heading: goal
        if: not close_to(goal, x, y)
        command: advance
        with: {x: heading.x, y: heading.y}
        until: done or not close_to(goal, heading.x, heading.y)
      - name: Hold
        check: true

  get_mended:
    name: Get mended
    about: If nothing is left that can mend it, it goes to its refuge.
    if: health < HURT and mechanics > 0
    claim: "'workshop'"
    limit: 2 * mechanics
    say: Going back to be mended
    command: retreat
    with: {x: refuge.x, y: refuge.y}
    until: done or health > MENDED

  fall_back:
    name: Fall back
    if: outgunned and home_distance > LAST_STAND
    say: Falling back until friends come
    command: move
    with: {x: refuge.x, y: refuge.y}
    until: done or elapsed >= 3

  shoot:
    name: Shoot the weakest
    about: A kill does not use up the turn, so the soldier marches on at once.
    result: failure
    pick: enemy in in_reach
    where: enemy.kind != vtol
    best: appeal(enemy)
    then:
      say: Shooting at {enemy.id}
      command: attack
      with: {target: enemy.id}
      until: done
