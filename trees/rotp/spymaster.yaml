name: spymaster
about: The spy budget against one rival, the spies' mission, and what they would sabotage.
include: common.yaml

constants:
  SPIES_WANTED: {none: 1, pact: 1, alliance: 1, peace: 1, war: 2, final_war: 3, unity: 0}
  TICKS_PER_SPY: 2
  TRUSTING_RELATIONS: 30    # above this, a partner will not suspect us
  TOLERABLE_RELATIONS: -20

enums:
  Loot: [none, other, war]  # `war` is a tech that would help us to fight
  Mission: [hide, espionage, sabotage]
  Sabotage: [bases, factories, rebellion, none]

inputs:
  contact: bool
  extinct: bool
  in_economic_range: bool
  treaty: Treaty
  preparing_war: bool
  warned: bool              # their warning about our spying is still running
  hiding: bool              # our present mission
  max_spies: int
  active_spies: int
  stealable: Loot
  can_sabotage: bool
  base_targets: bool        # we know of such a target
  factory_targets: bool
  rebellion_targets: bool
  personality: Personality
  objective: Objective
  their_personality: Personality
  relations: number

blackboard:
  spy_ticks: 0
  mission: hide
  sabotage: Sabotage.none

define:
  known_targets: "{bases: base_targets, factories: factory_targets, rebellion: rebellion_targets}"
  sabotage_order: "[bases, factories, rebellion] if is_war(treaty) else [rebellion, factories, bases]"
  hostile: is_war(treaty) or preparing_war
  lie_low: not hostile and warned and max_spies > 0 and (not hiding or their_personality == xenophobic)
  out_of_touch: extinct or not contact
  can_steal: stealable != Loot.none
  can_wreck: can_sabotage and blackboard.sabotage != Sabotage.none
  abuses_trust: relations > TRUSTING_RELATIONS and personality not in [pacifist, honorable]

root:
  use: spymaster

subtrees:
  spymaster:
    sequence:
      - use: choose_sabotage
      - use: set_budget
      - use: choose_mission

  choose_sabotage:
    name: Sabotage target
    selector:
      - name: The first that we know of
        pick: kind in sabotage_order
        where: known_targets[kind]
        then:
          set:
            sabotage: kind
      - name: None known
        set:
          sabotage: Sabotage.none

  set_budget:
    name: Budget
    selector:
      - name: No spending
        if: out_of_touch or not in_economic_range or treaty == unity or lie_low
        set:
          spy_ticks: 0
      - name: Recruit
        if: active_spies < SPIES_WANTED[treaty]
        say: Recruiting, with {active_spies} of {SPIES_WANTED[treaty]} spies in place
        set:
          spy_ticks: TICKS_PER_SPY * SPIES_WANTED[treaty]
      - name: Enough spies
        set:
          spy_ticks: 0

  choose_mission:
    name: Mission
    selector:
      - name: Nobody to spy on
        if: out_of_touch or treaty in [alliance, unity]
        use: stay_hidden
      - name: Lie low after a warning
        if: lie_low
        use: stay_hidden
      - name: Under a pact or truce
        about: Oddly, good relations make theft more likely.
        if: treaty in [pact, peace] and (objective == technologist or abuses_trust)
        use: steal
      - name: With no treaty
        if: treaty == Treaty.none
        selector:
          - name: A hostile leader
            if: personality in [aggressive, ruthless, erratic]
            selector:
              - use: steal
              - use: wreck
          - name: A curious leader
            if: personality == xenophobic or (objective == technologist and relations >= TOLERABLE_RELATIONS)
            use: steal
      - name: At war
        if: is_war(treaty)
        selector:
          - name: Weapons first
            if: stealable == Loot.war
            use: steal
          - use: wreck
          - use: steal
      - name: Nothing to do
        use: stay_hidden

  steal:
    if: can_steal
    say: Stealing technology
    set:
      mission: espionage

  wreck:
    if: can_wreck
    say: Sabotage, aiming at {blackboard.sabotage}
    set:
      mission: Mission.sabotage

  stay_hidden:
    say: Hiding
    set:
      mission: hide
