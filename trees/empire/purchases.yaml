# What a treasurer who spends minerals can see and buy.
include: vocabulary.yaml

inputs:
  minerals: number          # in hand
  mineral_income: int       # a turn: one for each mine
  free_sites: int           # for mines
  shipyards: int
  prices: table[Item, number]

define:
  as_many_as(money, item): max(1, floor(money / prices[item]))
