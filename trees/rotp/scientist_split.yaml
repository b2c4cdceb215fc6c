name: scientist_split
about: Splits 60 ticks of research among six fields, by the leader's objective and the empire's mode.
include: research_mode.yaml

constants:
  RESEARCH_TICKS: 60
  SPLIT:
    diplomat:      {computer: 9,  construction: 9,  force_field: 12, planetology: 9,  propulsion: 11, weapon: 10}
    militarist:    {computer: 11, construction: 9,  force_field: 10, planetology: 8,  propulsion: 10, weapon: 12}
    ecologist:     {computer: 10, construction: 10, force_field: 10, planetology: 12, propulsion: 9,  weapon: 9}
    industrialist: {computer: 10, construction: 12, force_field: 11, planetology: 9,  propulsion: 9,  weapon: 9}
    expansionist:  {computer: 10, construction: 9,  force_field: 9,  planetology: 10, propulsion: 12, weapon: 10}
    technologist:  {computer: 10, construction: 10, force_field: 10, planetology: 10, propulsion: 10, weapon: 10}
  EVEN_SPLIT:      {computer: 10, construction: 10, force_field: 10, planetology: 10, propulsion: 10, weapon: 10}
  WAR_SHIFT:       {computer: 4,  construction: -3, force_field: 1,  planetology: -3, propulsion: -3, weapon: 4}
  EXPANSION_SHIFT: {computer: 1,  construction: -3, force_field: -3, planetology: 4,  propulsion: 4,  weapon: -3}

inputs:
  player_controlled: bool
  objective: Objective
  future_computer: bool     # the field is past the end of its list, on a "future" tech
  future_construction: bool
  future_force_field: bool
  future_planetology: bool
  future_propulsion: bool
  future_weapon: bool

blackboard:
  computer: 0
  construction: 0
  force_field: 0
  planetology: 0
  propulsion: 0
  weapon: 0

define:
  on_future_techs: >
    [future_computer, future_construction, future_force_field, future_planetology, future_propulsion, future_weapon]
  open_fields: count(not finished for finished in on_future_techs)
  even_share(finished): 0 if finished else RESEARCH_TICKS // open_fields

root:
  use: scientist_split

subtrees:
  scientist_split:
    selector:
      - name: Leave future techs for last
        if: any(on_future_techs) and not all(on_future_techs)
        say: Sharing research among the {open_fields} unfinished fields
        set:
          computer: even_share(future_computer)
          construction: even_share(future_construction)
          force_field: even_share(future_force_field)
          planetology: even_share(future_planetology)
          propulsion: even_share(future_propulsion)
          weapon: even_share(future_weapon)
      - name: A human's empire
        if: player_controlled
        say: Researching evenly
        use: allocate
        with: {row: EVEN_SPLIT}
      - name: The leader's taste
        say: Researching as befits the {objective}
        ladder:
          - name: By objective
            use: allocate
            with:
              row: SPLIT[objective]
          - name: War mode
            if: war_mode
            say: leaning to weapons and computers, for the war
            use: shift
            with: {row: WAR_SHIFT}
          - name: Expansion mode
            if: expansion_mode
            say: leaning to propulsion and planetology, to expand
            use: shift
            with: {row: EXPANSION_SHIFT}

  allocate(row):
    set:
      computer: row.computer
      construction: row.construction
      force_field: row.force_field
      planetology: row.planetology
      propulsion: row.propulsion
      weapon: row.weapon

  shift(row):
    set:
      computer: computer + row.computer
      construction: construction + row.construction
      force_field: force_field + row.force_field
      planetology: planetology + row.planetology
      propulsion: propulsion + row.propulsion
      weapon: weapon + row.weapon
