name: governor
about: >
  Splits a colony's 50 ticks of spending among five sliders, as the base AI of Remnants of the Precursors does.
  Each rung takes what it needs, and research gets only what reaches the bottom.
include: rotp/common.yaml

constants:
  TICKS: 50
  PRODUCTION_PER_BASE: {attack_target: 30, border: 40, elsewhere: 50}
  INNER_HOLDBACK: {above_capacity: 0.85, share: 0.7}
  OUTER_HOLDBACK: {above_capacity: 0.9, share: 0.2}
  LEAST_SHIP_SHARE: 0.2
  SHIPBUILDING_BONUS: {ultra_poor: 0.33, poor: 0.5, normal: 1, rich: 2, ultra_rich: 3}
  RESEARCH_BONUS: {none: 1, artifact: 2, orion: 3}
  ECOLOGY_SHARE: 0.4
  DEFENSE_SHARE: 0.3

inputs:
  income: number from 0     # BC to spend this turn; above 0
  waste_cost: number from 0
  production: number        # gross output; only sizes the base target
  capacity_used: number     # present output, over the planet's full output
  has_project: bool         # a plague or a supernova
  rush_defense: bool
  rush_ships: bool
  ship_need: number         # BC that would finish each slider's work
  defense_need: number
  industry_need: number
  ecology_need: number      # cleanup included
  desired_ships: int
  design_obsolete: bool
  prev_ship_ticks: int
  prev_research_ticks: int
  factories: number
  max_usable_factories: number
  factory_cost: number      # above 0
  bases: int
  prev_max_bases: int
  has_contacts: bool
  attack_target: bool
  border_system: bool
  inner_system: bool
  resources: Resources
  artifacts: Artifacts

blackboard:
  ship: 0
  defense: 0
  industry: 0
  ecology: 0
  research: 0
  max_bases: 0

define:
  ticks(amount): ceil(amount / income * TICKS)      # every slider rounds up
  bc(slider): slider / TICKS * income
  cleanup: min(waste_cost, income)
  net: income - cleanup
  allocated: ship + defense + industry + ecology + research
  bases_at(spacing): max(bases, floor(production / spacing))
  past_share: max((prev_ship_ticks + prev_research_ticks) / TICKS, LEAST_SHIP_SHARE)
  ship_share: min(1, past_share * SHIPBUILDING_BONUS[resources] / RESEARCH_BONUS[artifacts])
  ships_wanted: not design_obsolete and desired_ships > 0 and ship_need > 0
  ship_progress: net * ship_share / ship_need
  factory_growth: min(max_usable_factories - factories, net / factory_cost) / factories

invariants:
  The five sliders sum to 50: allocated == TICKS

root:
  use: governor

subtrees:
  governor:
    say: Ships {ship}, defense {defense}, industry {industry}, ecology {ecology}, research {research}
    sequence:
      - name: Clean up first
        set:
          ecology: ticks(cleanup)
          ship: 0
          defense: 0
          industry: 0
          research: 0
          max_bases: prev_max_bases
      - name: Spend the rest
        selector:
          - name: Research project
            if: has_project
            say: all for the project
            set:
              research: TICKS - ecology
          - name: Rush defense
            if: rush_defense and defense_need > 0
            say: rushing defenses
            set:
              defense: TICKS - ecology
          - name: Rush ships
            if: rush_ships
            say: rushing ships
            set:
              ship: TICKS - ecology
          - name: Normal spending
            sequence:
              - use: set_base_target
              - use: climb_the_ladder
              - use: trim

  set_base_target:
    name: Base target
    about: With contacts, the target never falls below the bases already built.
    selector:
      - name: Nobody to fear
        if: not has_contacts
        set:
          max_bases: 0
      - name: Attack target
        if: attack_target
        set:
          max_bases: bases_at(PRODUCTION_PER_BASE.attack_target)
      - name: Border system
        if: border_system
        set:
          max_bases: bases_at(PRODUCTION_PER_BASE.border)
      - name: Quiet system
        set:
          max_bases: bases_at(PRODUCTION_PER_BASE.elsewhere)

  climb_the_ladder:
    name: Spending ladder
    about: The budget may go negative, and so may a slider, which gives money back. The trim puts that right.
    let:
      left: net
    until: allocated >= TICKS
    ladder:
      - name: Hold back for research
        if: bases >= max_bases and not is_rich(resources)
        selector:
          - name: Developed inner system
            if: inner_system and capacity_used > INNER_HOLDBACK.above_capacity
            set:
              left: left - INNER_HOLDBACK.share * net
          - name: Developed outer system
            if: not inner_system and capacity_used > OUTER_HOLDBACK.above_capacity
            set:
              left: left - OUTER_HOLDBACK.share * net
      - name: Ships
        about: Only if the share of a ship finished beats the growth in factories given up. The holdback is no limit.
        if: ships_wanted and factories > 0 and ship_progress > factory_growth
        set:
          ship: ticks(min(net, income * ship_share, ship_need))
          left: left - bc(ship)
      - name: Industry
        set:
          industry: ticks(min(left, industry_need))
          left: left - bc(industry)
      - name: Ecology
        set:
          ecology: ticks(min(left * ECOLOGY_SHARE, ecology_need - cleanup) + cleanup)
          left: left - (bc(ecology) - cleanup)
      - name: Defense
        set:
          defense: ticks(min(left * DEFENSE_SHARE, defense_need))
      - name: Research
        set:
          research: TICKS - allocated

  trim:
    name: Trim to fit
    set:
      ecology: clamp(ecology, 0, TICKS)
      industry: clamp(industry, 0, TICKS - ecology)
      ship: clamp(ship, 0, TICKS - ecology - industry)
      defense: clamp(defense, 0, TICKS - ecology - industry - ship)
      research: clamp(research, 0, TICKS - ecology - industry - ship - defense)
