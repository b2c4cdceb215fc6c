name: impulse
about: >
  How not to spend, first way. It buys the first thing that it can afford. The weights favour mines, but a
  fighter is always affordable first, so the money never lasts until a mine is.
include: ../purchases.yaml

constants:
  WEIGHTS: {mine: 6, shipyard: 3, fighter: 1}

root:
  random:
    - name: Dig a mine
      weight: WEIGHTS.mine
      if: minerals >= prices.mine and free_sites > 0
      command: buy
      with: {item: mine, count: 1}
    - name: Build a shipyard
      weight: WEIGHTS.shipyard
      if: minerals >= prices.shipyard
      command: buy
      with: {item: shipyard, count: 1}
    - name: Launch fighters
      weight: WEIGHTS.fighter
      if: minerals >= prices.fighter
      command: buy
      with:
        item: fighter
        count: as_many_as(minerals, fighter)
