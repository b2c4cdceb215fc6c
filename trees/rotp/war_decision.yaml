name: war_decision
about: >
  The diplomat's four routes to war with one rival. Each starts preparations; only an immediate incident also
  declares war.
include: common.yaml

constants:
  ERRATIC_CHANCE: 0.02
  # By the rival's personality, not by ours.
  HATRED: {erratic: -80, pacifist: -90, honorable: -80, ruthless: -80, aggressive: -70, xenophobic: -80}
  HATRED_PER_ENEMY: 10
  HATRED_OF_ENEMYS_ALLY: 30
  HATRED_PER_CONTEMPT: 10
  FRESH_REPORT: 10          # turns
  BASE_POWER: 200           # added to both sides, so that tiny fleets give no great ratio
  ADVANTAGE_IN_PEACE: 4
  ADVANTAGE_AT_WAR: 8
  MATURE_TECH: 8
  PACT_RELUCTANCE: 1.5
  RELUCTANCE: {erratic: 1, pacifist: 2, honorable: 2, ruthless: 1, aggressive: 0.5, xenophobic: 1.5}
  APPETITE: {militarist: 1.5, ecologist: 1, diplomat: 1, industrialist: 1, expansionist: 2, technologist: 1}

enums:
  Route: [none, incident, erratic, hate, opportunity]

types:
  Incident:
    id: int
    severity: number        # negative is bad
    casus_belli: bool       # it can be named as a reason for war
    triggers_war: bool
    triggers_warning: bool
    timer_active: bool      # our warning about this kind of offence is still running
    immediate: bool

inputs:
  player_controlled: bool
  in_ship_range: bool
  war_allowed: bool         # by the game's options
  treaty: Treaty
  treaty_signed_this_turn: bool
  personality: Personality
  objective: Objective
  their_personality: Personality
  roll: number              # a random draw, from 0 up to 1
  relations: number         # our regard for them, from -100 to 100
  my_enemies: int
  their_enemies: int
  at_war: bool              # with anyone
  allied_with_my_enemy: bool
  their_power: number       # over ours; above 0
  report_age: int           # turns since our last spy report; -1 for never
  my_fleet: number
  my_tech: number from 1
  their_fleet: number
  their_tech: number from 1
  incidents: list[Incident]         # new this turn

blackboard:
  route: Route.none
  incident: -1
  declare_now: false
  wants_hate_war: false
  wants_opportunity_war: false

define:
  outrage(event): event.triggers_war and event.triggers_warning and event.severity < 0
  ignored_warning(event): not event.triggers_war and event.timer_active
  contempt: 1 / their_power - 1 if their_power < 1 else 1 - their_power
  hate_threshold: >
    HATRED[their_personality] + HATRED_PER_ENEMY * (their_enemies - my_enemies)
    + (HATRED_OF_ENEMYS_ALLY if allied_with_my_enemy else 0) + HATRED_PER_CONTEMPT * contempt
  advantage: (BASE_POWER + my_fleet * my_tech) / (BASE_POWER + their_fleet * their_tech)
  usual_advantage: ADVANTAGE_AT_WAR if at_war else ADVANTAGE_IN_PEACE
  backwardness: max(1, MATURE_TECH / my_tech)
  distraction: (my_enemies + 1) / (their_enemies + 1)
  loyalty: PACT_RELUCTANCE if treaty == pact else 1
  temper: RELUCTANCE[personality] / APPETITE[objective]
  advantage_needed: usual_advantage * backwardness * distraction * loyalty * temper

root:
  use: war_decision

subtrees:
  war_decision:
    ladder:
      - name: Start from peace
        set:
          route: Route.none
          incident: NO_ID
          declare_now: false
          wants_hate_war: false
          wants_opportunity_war: false
      - name: Hate test
        if: treaty != peace and relations <= hate_threshold
        set:
          wants_hate_war: true
      - use: opportunity_test
      - use: choose_a_route

  opportunity_test:
    name: Opportunity test
    sequence:
      - name: No truce or alliance
        check: treaty not in [peace, alliance]
      - name: No scruples
        check: personality != pacifist and not (personality == honorable and treaty == pact)
      - name: A fresh spy report
        check: 0 <= report_age <= FRESH_REPORT
      - name: Strong enough
        if: advantage > advantage_needed
        set:
          wants_opportunity_war: true

  choose_a_route:
    name: Four routes to war
    selector:
      - name: Out of the question
        say: A new war is out of the question
        check: player_controlled or treaty == unity or is_war(treaty) or not in_ship_range or not war_allowed
      - name: Incident
        about: The game takes the last incident that qualifies, not the worst.
        if: not (treaty == peace and treaty_signed_this_turn)
        pick: event in incidents
        where: event.casus_belli and (outrage(event) or ignored_warning(event))
        best: event.id
        then:
          say: "{'Declaring' if declare_now else 'Preparing for'} war over incident {event.id}"
          set:
            route: Route.incident
            incident: event.id
            declare_now: event.immediate
      - name: Whim
        if: personality == erratic and roll <= ERRATIC_CHANCE
        say: Preparing for war on a whim
        set:
          route: Route.erratic
      - name: Hate
        if: wants_hate_war
        say: Preparing for a war of hate, with relations at {round(relations)}
        set:
          route: hate
      - name: Opportunity
        if: wants_opportunity_war
        say: Preparing for a war of opportunity, at {round(advantage, 1)} to 1
        set:
          route: opportunity
      - name: Keep the peace
        say: No reason for war
        check: true
