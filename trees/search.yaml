name: search
about: >
  A governor who looks ahead. The ladder always builds factories before it grows people, even factories that
  nobody can staff; this one searches for the order that makes the colony productive soonest. With a BUDGET of 0
  it takes the first option, and so is the ladder again.
extends: empire/governor.yaml

constants:
  BUDGET: 30                # lines of play tried for each decision
  DEPTH: 5                  # settings of the sliders in a line
  STRIDE: 2                 # turns for which each stands
  AFTERWARDS: 5             # turns for which the final production is counted

define:
  developing: industry > 0 and ecology_need > waste_cost

root:
  sequence:
    - use: governor
    - name: Factories or people
      model: forecast
      with: {stride: STRIDE}
      value: outcome.produced + AFTERWARDS * outcome.production
      budget: BUDGET if developing else 0
      depth: DEPTH
      search:
        - name: As the ladder says
          command: set_sliders
          with:
            ship: ship
            defense: defense
            industry: industry
            ecology: ecology
            research: research
            max_bases: max_bases
        - name: People first
          say: but people come before factories
          command: set_sliders
          with:
            ship: ship
            defense: defense
            industry: 0
            ecology: ecology + industry
            research: research
            max_bases: max_bases
