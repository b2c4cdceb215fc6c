name: one_pot
about: >
  How not to spend, second way. It saves for its first wish, but from a single pot, so nothing else is bought
  for as long as it saves for a shipyard.
include: ../purchases.yaml

constants:
  MINES_PER_SHIPYARD: 15

blackboard:
  pot: 0

root:
  split: minerals
  among:
    - wallet: pot
      share: 1
      selector:
        - name: Build a shipyard
          while: mineral_income >= shipyards * MINES_PER_SHIPYARD
          buy: a shipyard
          price: prices.shipyard
          then:
            command: buy
            with: {item: shipyard, count: 1}
        - name: Dig a mine
          while: free_sites > 0
          buy: a mine
          price: prices.mine
          then:
            command: buy
            with: {item: mine, count: 1}
        - name: Launch fighters
          buy: fighters
          price: prices.fighter * as_many_as(pot, fighter)
          then:
            command: buy
            with:
              item: fighter
              count: as_many_as(pot, fighter)
