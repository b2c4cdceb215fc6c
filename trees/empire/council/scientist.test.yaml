defaults:
  Tech: {tier: 2, base_value: 10, war_factor: 1, expansion_factor: 1, obsolete: false}
inputs:
  player_controlled: false
  objective: technologist
  my_enemies: 0
  range_level: 6
  future_computer: false
  future_construction: false
  future_force_field: false
  future_planetology: false
  future_propulsion: false
  future_weapon: false
  idle_field: null
  known_tier: 1
  current_tier: -1
  techs: [{id: 0, level: 2, cost: 50}, {id: 1, level: 3, cost: 40}]
  my_levels: {weapon: 5, force_field: 5}

scenarios:
  - name: Without a victim it researches as usual
    expect: {commands: [{fund_research: {weapon: 10}}]}
  - name: Weapons against a victim with strong shields
    team: {victim: red, victim_levels: {weapon: 5, force_field: 8}}
    expect: {commands: [{fund_research: {weapon: 24}}]}
  - name: Force fields against one with strong weapons
    team: {victim: red, victim_levels: {weapon: 8, force_field: 5}}
    expect: {commands: [{fund_research: {force_field: 24}}]}
