inputs:
  rival: red
  player_controlled: false
  in_ship_range: true
  war_allowed: true
  treaty: none
  treaty_signed_this_turn: false
  personality: honorable
  objective: diplomat
  their_personality: pacifist
  roll: 0.5
  relations: 0
  my_enemies: 0
  their_enemies: 0
  at_war: false
  allied_with_my_enemy: false
  their_power: 1
  report_age: 1
  my_fleet: 500
  my_tech: 5
  their_fleet: 500
  their_tech: 5
  incidents: []
  population_lost: 0
  factories_lost: 0
  fleet_lost: 0

scenarios:
  - name: It offers a neighbour a pact
    expect: {commands: [{take_stance: {stance: offer_pact}}]}
  - name: Hatred leads to preparations, and ten turns later to war
    inputs: {relations: -100}
    ticks:
      - expect: {commands: [{take_stance: {stance: prepare_war}}]}
      - now: 10
        expect: {commands: [{take_stance: {stance: declare_war}}]}
  - name: It fights on until it is weary
    inputs: {treaty: war}
    ticks:
      - expect: {commands: [{take_stance: {stance: stand_down}}]}
      - inputs: {population_lost: 0.5}
        expect: {commands: [{take_stance: {stance: offer_peace}}]}
