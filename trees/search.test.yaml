# A scenario has no forward model, so these cover the options and their written order.
constants: {BUDGET: 0}
inputs:
  minerals: 400
  mineral_income: 8
  free_sites: 0
  shipyards: 1
  turns_left: 100
  my_fleet: 0
  prices: {mine: 16, fighter: 5, shipyard: 400, science: 25}

scenarios:
  - name: Mines first, as many as there is room for
    inputs: {free_sites: 3}
    expect: {commands: [{buy: {item: mine, count: 3}}]}
  - name: Then a shipyard
    expect: {commands: [{buy: {item: shipyard}}]}
  - name: Then fighters
    inputs: {shipyards: 2}
    expect: {commands: [{buy: {item: fighter, count: 80}}]}
  - name: Then research
    inputs: {shipyards: 2, my_fleet: 10000}
    expect: {commands: [{buy: {item: science, count: 16}}]}
  - name: It saves for its choice
    inputs: {minerals: 120}
    expect: {commands: [], says: "saving for a shipyard: 120 of 400"}
