name: search
about: >
  A treasurer who looks ahead before each purchase. With a BUDGET of 0 it takes the options in the order written:
  mines while there is room, then shipyards and fighters up to their limits, then research.
include: empire/purchases.yaml

constants:
  BUDGET: 100               # lines of play tried for each decision
  DEPTH: 3                  # purchases in a line
  HORIZON: 65               # turns that the model looks ahead
  SMALL_FLEET: 100          # in BC
  RESEARCH_PER_POINT: 1500  # BC of research that are worth one point of safety
  MOST_SHIPYARDS: 2
  MOST_FLEET: 10000
  BATCH: 3                  # turns of income in each purchase

inputs:
  turns_left: int
  my_fleet: number

blackboard:
  pot: 0

define:
  batch(item): as_many_as(max(minerals, BATCH * mineral_income), item)
  new_mines: min(free_sites, batch(mine))
  safety(fleet): log(1 + fleet / SMALL_FLEET)       # the first ships count for most

root:
  split: minerals
  among:
    - name: Choose a purchase
      wallet: pot
      share: 1
      model: forecast
      with:
        turns: min(HORIZON, turns_left)
      value: sum(safety(my_fleet + added) for added in outcome.fleets) + outcome.research / RESEARCH_PER_POINT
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
          if: my_fleet < MOST_FLEET
          buy: fighters
          price: prices.fighter * batch(fighter)
          then:
            command: buy
            with:
              item: fighter
              count: batch(fighter)
        - name: Fund research
          buy: research
          price: prices.science * batch(science)
          then:
            command: buy
            with:
              item: science
              count: batch(science)
