name: planet_value
about: >
  What a rival's colony is worth to the general, and how soon to invade it. The two scores are on different
  scales, and disagree about poor worlds.
include: common.yaml

constants:
  SIZE_WEIGHT: 4
  SIZE_EXPONENT: 0.7
  MOST_FOR_FACTORIES: 20
  ORDINARY_PLANET: 115      # size 100 with 200 factories is worth 1
  RESOURCE_VALUE: {ultra_poor: 0.6, poor: 0.75, normal: 1, rich: 2, ultra_rich: 3}
  RESOURCE_PRIORITY: {ultra_poor: 1, poor: 2, normal: 3, rich: 4, ultra_rich: 5}
  RELIC_FACTOR: {none: 1, artifact: 2, orion: 3}
  # For finishing off an owner of 1, 2, 3, 4, and 5 or more colonies.
  FINISHER_VALUE: [4, 3, 2, 2, 1]
  FINISHER_PRIORITY: [4, 3, 2, 1, 1]
  FACTORIES_PER_SIZE: 20
  PRIORITY_SCALE: 10
  DECIMALS: 2

inputs:
  in_ship_range: bool
  scouted: bool
  colonized: bool
  can_colonize: bool        # we could live there
  size: int
  factories: int
  bases: int
  owner_colonies: int from 1
  distance: number          # light years
  resources: Resources
  artifacts: Artifacts

blackboard:
  planet_value: 0.0
  invasion_priority: 0.0

define:
  finisher(factors): factors[min(owner_colonies, len(factors)) - 1]
  relic: RELIC_FACTOR[artifacts]
  bulk: SIZE_WEIGHT * size ** SIZE_EXPONENT + min(MOST_FOR_FACTORIES, sqrt(factories))
  worth: bulk * RESOURCE_VALUE[resources] * relic * finisher(FINISHER_VALUE) / ORDINARY_PLANET
  spoils: (size + factories / FACTORIES_PER_SIZE) * finisher(FINISHER_PRIORITY) * RESOURCE_PRIORITY[resources] * relic
  urgency: spoils / sqrt(max(1, distance)) / sqrt(max(1, bases)) / PRIORITY_SCALE

root:
  use: planet_value

subtrees:
  planet_value:
    selector:
      - name: Not a target
        if: not (in_ship_range and scouted and colonized)
        say: No colony that we know of and can reach
        set:
          planet_value: 0
          invasion_priority: 0
      - name: Unfit to live on
        if: not can_colonize
        say: Worth {planet_value}, but we could not live there
        set:
          planet_value: round(worth, DECIMALS)
          invasion_priority: 0
      - name: Worth invading
        say: Worth {planet_value}, with an invasion priority of {invasion_priority}
        set:
          planet_value: round(worth, DECIMALS)
          invasion_priority: round(urgency, DECIMALS)
