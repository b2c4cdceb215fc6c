name: soldier
about: Stands with the reserve until the commander launches the next wave, then attacks with it.
include: vocabulary.yaml

constants:
  CLOSE_ENOUGH: 3

enums:
  Group: [reserve, assault]

inputs:
  x: number
  y: number

blackboard:
  group: reserve
  my_wave: 0

define:
  goal: target if group == assault else post
  near(point, other_x, other_y): hypot(point.x - other_x, point.y - other_y) <= CLOSE_ENOUGH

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
        if: not near(goal, x, y)
        command: advance
        with: {x: heading.x, y: heading.y}
        until: done or not near(goal, heading.x, heading.y)
      - name: Hold
        check: true
