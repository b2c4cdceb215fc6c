# The one signal that both of the scientist's decisions read.
include: common.yaml

constants:
  EXPANDED_RANGE: 6         # the range level at which an empire stops expanding

inputs:
  my_enemies: int           # empires that we are fighting or preparing to fight
  range_level: int

define:
  war_mode: my_enemies > 0
  expansion_mode: not war_mode and range_level < EXPANDED_RANGE
