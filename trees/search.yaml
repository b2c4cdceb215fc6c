name: search
about: >
  A treasurer who looks ahead before each purchase. With a BUDGET of 0 it takes the options in the order written:
  mines while there is room, then shipyards, then fighters.
include: empire/purchases.yaml

constants:
  BUDGET: 100               # lines of play tried for each decision
  DEPTH: 3                  # purchases in a line
  PEACE_HORIZON: 80         # turns that the model looks ahead
  WAR_HORIZON: 30
  MOST_SHIPYARDS: 2
  BATCH: 3                  # turns of income in each purchase of mines or fighters

inputs:
  turns_left: int
  my_enemies: int

blackboard:
  pot: 0

define:
  batch(item): as_many_as(max(minerals, BATCH * mineral_income), item)
  new_mines: min(free_sites, batch(mine))
  horizon: min(turns_left, WAR_HORIZON if my_enemies > 0 else PEACE_HORIZON)

root:
  split: minerals
  among:
    - name: Choose a purchase
      wallet: pot
      share: 1
      model: forecast
      with: {turns: horizon}
      value: outcome.fleet_turns / horizon        # the average fleet, so ships count for more the sooner they come
      budget: BUDGET
      depth: DEPTH
      search:
        - name: Dig mines
          while: free_sites > 0
          buy: mines
          price: prices.mine * new_mines
          then:
            command: buy
            with: {item: mine, count: new_mines}
        - name: Build a shipyard
          if: shipyards < MOST_SHIPYARDS
          buy: a shipyard
          price: prices.shipyard
          then:
            command: buy
            with: {item: shipyard, count: 1}
        - name: Launch fighters
          buy: fighters
          price: prices.fighter * batch(fighter)
          then:
            command: buy
            with:
              item: fighter
              count: batch(fighter)
