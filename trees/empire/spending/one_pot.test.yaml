inputs:
  minerals: 120
  mineral_income: 14
  free_sites: 4
  shipyards: 1
  prices: {mine: 16, fighter: 5, shipyard: 400, science: 25}

scenarios:
  - name: It digs mines up to 15
    expect: {commands: [{buy: {item: mine}}]}
  - name: Then buys nothing until it has a shipyard
    inputs: {mineral_income: 15}
    ticks:
      - expect: {commands: [], says: "saving for a shipyard: 120 of 400"}
      - inputs: {minerals: 400}
        expect: {commands: [{buy: {item: shipyard}}]}
  - name: Fighters come last
    inputs: {free_sites: 0}
    expect: {commands: [{buy: {item: fighter, count: 24}}]}
