inputs:
  minerals: 0
  mineral_income: 8
  free_sites: 4
  shipyards: 1
  prices: {mine: 16, fighter: 5, shipyard: 400, science: 25}

scenarios:
  - name: Early on, most of the money goes into mines
    inputs: {minerals: 40}
    expect:
      commands:
        - buy: {item: mine, count: 1}
        - buy: {item: fighter, count: 1}
      blackboard: {for_mining: 14, for_fleet: 1, for_science: 0, for_yards: 4}

  - name: Saving for a shipyard does not stop the other wallets
    inputs: {minerals: 180, mineral_income: 20}
    blackboard: {for_mining: 20, for_fleet: 15, for_science: 25, for_yards: 120}
    expect:
      commands:
        - buy: {item: mine, count: 1}
        - buy: {item: fighter, count: 3}
        - buy: {item: science, count: 1}
      says: "saving for a shipyard: 120 of 400"

  - name: An income of 15 is the mid game
    inputs: {minerals: 10, mineral_income: 15}
    expect: {blackboard: {for_mining: 4.5, for_science: 2}}

  - name: So is one of 40
    inputs: {minerals: 10, mineral_income: 40}
    expect: {blackboard: {for_mining: 4.5, for_science: 2}}

  - name: One of 41 is the late game
    inputs: {minerals: 8, mineral_income: 41}
    expect: {blackboard: {for_mining: 0.4, for_fleet: 4}}

  - name: A shipyard that the game rejects is refunded
    inputs: {minerals: 400}
    blackboard: {for_yards: 400}
    ticks:
      - expect: {commands: [{buy: {item: shipyard}}], blackboard: {for_yards: 0}}
      - results: {buy: "failed: not now"}
        expect: {commands: [{buy: {item: shipyard}}], blackboard: {for_mining: 0}}

  - name: With no site for a mine, that wallet gives its money back
    inputs: {minerals: 12, free_sites: 0}
    blackboard: {for_mining: 12}
    ticks:
      - expect: {ran: [Give the money back], commands: []}
      - expect: {blackboard: {for_fleet: 1.8, for_yards: 1.2}}
