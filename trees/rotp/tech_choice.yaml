name: tech_choice
about: The next tech to study in one field, by value for its cost.
include: research_mode.yaml

constants:
  COST_EXPONENT: 1.3        # above 1, it favours cheap techs
  NEW_TIER_BONUS: 0.1       # for each level
  NO_TIER: -1

types:
  Tech:
    id: int
    level: int
    tier: int
    cost: number
    base_value: number
    war_factor: number
    expansion_factor: number
    obsolete: bool

inputs:
  known_tier: int           # the highest researched in the field
  current_tier: int         # of the tech under study, or NO_TIER
  techs: list[Tech]

blackboard:
  tech: -1

define:
  opens_a_tier(option): current_tier != NO_TIER and option.tier > max(known_tier, current_tier)
  bonus(option): option.level * NEW_TIER_BONUS if opens_a_tier(option) else 0
  urgency(option): option.war_factor if war_mode else option.expansion_factor if expansion_mode else 1
  value(option): 0 if option.obsolete else (bonus(option) + option.base_value) * urgency(option)
  priority(option): value(option) / option.cost ** COST_EXPONENT

root:
  use: tech_choice

subtrees:
  tech_choice:
    selector:
      - name: Best value for its cost
        pick: option in techs
        best:
          - priority(option)
          - -option.level
        then:
          say: Studying tech {option.id}, worth {round(value(option), 1)} for {round(option.cost)} BC
          set:
            tech: option.id
      - name: Nothing to study
        say: Nothing is left to study
        set:
          tech: NO_ID
