inputs:
  income: 50
  waste_cost: 5
  production: 50
  capacity_used: 0.5
  has_project: false
  rush_defense: false
  rush_ships: false
  ship_need: 0
  defense_need: 0
  industry_need: 300
  ecology_need: 200
  desired_ships: 0
  design_obsolete: false
  prev_ship_ticks: 0
  prev_research_ticks: 0
  factories: 30
  max_usable_factories: 40
  factory_cost: 10
  bases: 0
  prev_max_bases: 0
  has_contacts: false
  attack_target: false
  border_system: false
  inner_system: true
  resources: normal
  artifacts: none

scenarios:
  - name: A young colony cleans up and builds factories
    expect:
      commands:
        - set_sliders: {ship: 0, defense: 0, industry: 45, ecology: 5, research: 0, max_bases: 0}
