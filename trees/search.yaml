name: search
about: >
  A treasurer who looks ahead before each purchase. With a BUDGET of 0 it takes the options in the order written:
  mines while there is room, then shipyards, then fighters.
include: empire/purchases.yaml

constants:
  BUDGET: 60                # lines of play tried for each decision
  DEPTH: 8                  # purchases in a line
  HORIZON: 40               # turns that the model looks ahead
  ENDGAME: 30               # what is bought in the last turns comes too late to win a war
  MOST_SHIPYARDS: 2
  FIGHTER_COST: 20          # in BC
  BATCH: 3                  # turns of income in each purchase of mines or fighters

inputs:
  turns_left: int

blackboard:
  pot: 0

define:
  batch(item): as_many_as(BATCH * mineral_income, item)
  new_mines: min(free_sites, batch(mine))
  useful_turns: max(turns_left - ENDGAME, BATCH * DEPTH)
  horizon: min(HORIZON, useful_turns)
  # What a mine will still buy after the horizon, in BC of fighters.
  mine_worth: (useful_turns - horizon) * FIGHTER_COST / prices.fighter

root:
  split: minerals
  among:
    - name: Choose a purchase
      wallet: pot
      share: 1
      model: forecast
      with: {turns: horizon}
      value: outcome.fleet + outcome.mines * mine_worth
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
