defaults:
  Contact: {is_ship: true, x: 5, y: 0, distance: 5, health: 1, in_range: true, can_damage: true, has_me_in_range: true}
inputs:
  contacts: [{id: 7, name: near}, {id: 8, name: far}]
orders:
  - Engage: {sender: captain, target: {id: 8, name: far, x: 30, y: 2}}

scenarios:
  - name: Strikes the captain's target
    expect:
      says: Following the order of captain; attacking far
      commands: [close_on: {target: 8}, fire: {target: 8}]
  - name: Flies to where a target out of sight was seen
    inputs: {contacts: []}
    expect:
      commands: [move: {x: 30, y: 2}]
  - name: With its captain gone, strikes the nearest
    orders: []
    expect:
      commands: [close_on: {target: 7}, fire: {target: 7}]
  - name: Drifts when there is nothing
    orders: []
    inputs: {contacts: []}
    expect:
      ran: [Drift]
