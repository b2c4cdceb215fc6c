inputs:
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
  - name: A pacifist leaves a neighbour alone
    expect: {commands: [{mark_target: {mission: spare}}]}
  - name: An aggressive leader bombs an unguarded one
    inputs: {personality: aggressive}
    expect: {commands: [{mark_target: {mission: bomb}}]}
  - name: An enemy's valuable colony is invaded
    inputs: {treaty: war}
    expect: {commands: [{mark_target: {mission: invade}}]}
  - name: A poor one is bombed
    inputs: {treaty: war, resources: ultra_poor, owner_colonies: 6}
    expect: {commands: [{mark_target: {mission: bomb}}]}
