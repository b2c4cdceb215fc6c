inputs:
  minerals: 25
  mineral_income: 8
  free_sites: 4
  shipyards: 1
  prices: {mine: 16, fighter: 5, shipyard: 400, science: 25}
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
  - name: Without a victim it pays out as usual
    expect: {commands: [grant]}
  - name: It saves for the war, and spends it all when the general strikes
    team: {victim: red}
    ticks:
      - expect: {commands: [], team: {war_chest: 100}}
      - team: {striking: true}
        expect: {commands: [{buy: {item: fighter, count: 5}}], team: {war_chest: 0}}
