# What a stack's two decisions share, so that one captain's tree can include both.
include: common.yaml

inputs:
  is_colony: bool           # the deciding stack is the planet
