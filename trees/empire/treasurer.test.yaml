inputs:
  reserve: 100
  total_production: 30
  colony_names: [Vega]
  colonies:
    - id: 0
      resources: normal
      artifact: false
      rebelling: false
      has_project: false
      rush_defense: false
      rush_ships: false
      production: 30
      max_production: 90
      held: 0
      industry_need: 400
      population_full: false
      factories_full: false
      industry: 40
      ecology: 10
      research: 0

scenarios:
  - name: A young colony is sent a turn's production
    expect: {commands: [{grant: {colony: Vega, amount: 30}}]}
  - name: An empty reserve sends nothing
    inputs: {reserve: 0}
    expect: {commands: []}
