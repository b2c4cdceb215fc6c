inputs:
  minerals: 12
  mineral_income: 8
  free_sites: 4
  shipyards: 1
  prices: {mine: 16, fighter: 5, shipyard: 400, science: 25}

scenarios:
  - name: Short of a mine, it spends what it has on fighters
    expect: {commands: [{buy: {item: fighter, count: 2}}]}
  - name: It digs a mine if it happens to have the money
    constants: {WEIGHTS: {mine: 1, shipyard: 0, fighter: 0}}
    inputs: {minerals: 16}
    expect: {commands: [{buy: {item: mine}}]}
  - name: And a shipyard likewise
    constants: {WEIGHTS: {mine: 0, shipyard: 1, fighter: 0}}
    inputs: {minerals: 400}
    expect: {commands: [{buy: {item: shipyard}}]}
