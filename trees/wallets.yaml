name: wallets
about: >
  A treasurer who splits the minerals among four wallets. Each saves for its own first wish while the others go
  on spending, so cheap fighters cannot starve the mines, and a dear shipyard cannot freeze them.
include: empire/purchases.yaml

constants:
  MID_GAME: 15              # the mineral income at which it starts
  LATE_GAME: 40             # and above which this one does
  EARLY_MINING: 75          # each wallet's share in each phase
  EARLY_FLEET: 15
  EARLY_SCIENCE: 0
  EARLY_YARDS: 10
  MID_MINING: 45
  MID_FLEET: 20
  MID_SCIENCE: 20
  MID_YARDS: 15
  LATE_MINING: 5
  LATE_FLEET: 50
  LATE_SCIENCE: 35
  LATE_YARDS: 10

tune:                       # what `bt tune` may try
  EARLY_MINING: 0 to 100 by 5
  EARLY_FLEET: 0 to 100 by 5
  EARLY_SCIENCE: 0 to 100 by 5
  EARLY_YARDS: 0 to 100 by 5
  MID_MINING: 0 to 100 by 5
  MID_FLEET: 0 to 100 by 5
  MID_SCIENCE: 0 to 100 by 5
  MID_YARDS: 0 to 100 by 5
  LATE_MINING: 0 to 100 by 5
  LATE_FLEET: 0 to 100 by 5
  LATE_SCIENCE: 0 to 100 by 5
  LATE_YARDS: 0 to 100 by 5

blackboard:
  for_mining: 0
  for_fleet: 0
  for_science: 0
  for_yards: 0

define:
  by_phase(early, mid, late): early if mineral_income < MID_GAME else mid if mineral_income <= LATE_GAME else late

root:
  name: Spend the minerals
  split: minerals
  among:
    - name: Mining
      wallet: for_mining
      share: by_phase(EARLY_MINING, MID_MINING, LATE_MINING)
      selector:
        - name: Dig a mine
          while: free_sites > 0
          buy: a mine
          price: prices.mine
          then:
            command: buy
            with: {item: mine, count: 1}
        - name: Give the money back
          about: With nowhere to dig, it is shared out again on the next turn.
          set:
            for_mining: 0

    - name: Fleet
      wallet: for_fleet
      share: by_phase(EARLY_FLEET, MID_FLEET, LATE_FLEET)
      buy: fighters
      price: prices.fighter * as_many_as(for_fleet, fighter)
      then:
        command: buy
        with:
          item: fighter
          count: as_many_as(for_fleet, fighter)

    - name: Science
      wallet: for_science
      share: by_phase(EARLY_SCIENCE, MID_SCIENCE, LATE_SCIENCE)
      buy: research
      price: prices.science * as_many_as(for_science, science)
      then:
        command: buy
        with:
          item: science
          count: as_many_as(for_science, science)

    - name: Shipyards
      wallet: for_yards
      share: by_phase(EARLY_YARDS, MID_YARDS, LATE_YARDS)
      buy: a shipyard
      price: prices.shipyard
      then:
        command: buy
        with: {item: shipyard, count: 1}
