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
  - name: The victim is offered no pact
    team: {victim: red}
    expect: {commands: [{take_stance: {stance: stand_down}}]}
  - name: Hatred alone starts no war
    inputs: {relations: -100}
    expect: {ran: [Leave war to the general], commands: [{take_stance: {stance: stand_down}}]}
  - name: Losses bring no offer of peace while the general is winning
    inputs: {treaty: war, population_lost: 0.5}
    team: {victim: red, winning: true}
    ticks:
      - expect: {commands: [{take_stance: {stance: stand_down}}]}
      - team: {winning: false}
        expect: {commands: [{take_stance: {stance: offer_peace}}]}
