name: weapon_choice
about: >
  The next weapon for a design: the one whose worst case against the most hated rivals is best. Families already
  fitted are skipped, which is all it takes to get a mixed armament.
include: common.yaml

constants:
  RIVALS_FEARED: 3

types:
  Opponent: {id: int, relations: number}
  Weapon:
    id: int
    family: text            # beam, missile, streaming...
    raw_damage: number      # a turn, against no defences, from as many as fit
    damage: list[number]    # the same against each rival's known tech, by the rival's id

inputs:
  rivals: list[Opponent]
  weapons: list[Weapon]
  fitted: list[text]        # the families that the design already has

blackboard:
  weapon: -1

define:
  by_relations: sorted([rival.relations, rival.id] for rival in rivals)
  most_hated: "[entry[1] for entry in by_relations[:RIVALS_FEARED]]"
  worst_case(option, feared): min([option.damage[rival] for rival in feared], default=option.raw_damage)

root:
  use: weapon_choice

subtrees:
  weapon_choice:
    let:
      feared: most_hated
    selector:
      - name: Best worst case
        about: The write-up does not say how ties go. Here, to the greater raw damage.
        pick: option in weapons
        where: option.family not in fitted and option.raw_damage > 0
        best:
          - worst_case(option, feared)
          - option.raw_damage
        then:
          say: Fitting {option.family} {option.id}, for at least {round(worst_case(option, feared), 1)} damage a turn
          set:
            weapon: option.id
      - name: Nothing left to fit
        say: No other family of weapon fits
        set:
          weapon: NO_ID
