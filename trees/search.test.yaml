# A scenario has no forward model, so tests/trees/test_empire.py tries the search itself.
unreachable: {People first: only a search chooses it}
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
  - name: Without a budget it is the ladder
    constants: {BUDGET: 0}
    expect: {commands: [{set_sliders: {industry: 45, ecology: 5}}]}
  - name: With no room for more people there is nothing to search
    inputs: {ecology_need: 5}
    expect: {ran: [As the ladder says]}
