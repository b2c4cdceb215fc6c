defaults:
  Rival: {treaty: none, in_ship_range: true, their_tech: 5, their_levels: {weapon: 5, force_field: 5}}
now: 50
inputs:
  senior: true
  owner: red
  my_fleet: 500
  rivals: [{id: green, their_fleet: 2000}, {id: red, their_fleet: 800}]
  star: Vega
  treaty: none
  preparing_war: false
  population: 40
  troops_needed: 28
  in_ship_range: true
  scouted: true
  colonized: true
  can_colonize: true
  size: 60
  factories: 40
  bases: 0
  base_cost: 60
  fleet_value: 0
  owner_colonies: 2
  distance: 4
  resources: normal
  artifacts: none
  personality: pacifist
  objective: ecologist
  my_enemies: 0
  their_enemies: 0
  my_tech: 5

scenarios:
  - name: No victim while the empire is young
    now: 10
    expect: {ran: [Nobody], team: {victim: null}}
  - name: It names the weakest, and strikes when fleet and war chest are enough
    ticks:
      - expect: {team: {victim: red, striking: false}, commands: [{mark_target: {mission: spare}}]}
      - team: {war_chest: 700}
        expect: {team: {striking: true}, commands: [{mark_target: {mission: invade}}]}
  - name: The victim is kept until the review
    ticks:
      - expect: {team: {victim: red}}
      - now: 69
        inputs: {rivals: [{id: green, their_fleet: 700}, {id: red, their_fleet: 800}]}
        expect: {team: {victim: red}}
      - now: 70
        expect: {team: {victim: green}}
  - name: A new war changes the victim at once
    ticks:
      - expect: {team: {victim: red}}
      - now: 51
        inputs: {rivals: [{id: green, their_fleet: 2000, treaty: war}, {id: red, their_fleet: 800}]}
        expect: {team: {victim: green}}
