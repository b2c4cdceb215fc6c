defaults:
  Contact: {is_ship: true, x: 5, y: 0, distance: 5, health: 1, in_range: true, can_damage: true, has_me_in_range: true}
inputs: {experience: 1, mother: 3, contacts: []}

scenarios:
  - name: Finds another target when it cannot damage the captain's
    inputs:
      contacts: [{id: 7, name: battleship, can_damage: false}, {id: 8, name: frigate}]
    orders:
      - Engage: {sender: captain, target: {id: 7, name: battleship, x: 5, y: 0}}
    expect:
      says: Not following the order of captain, since I cannot damage battleship; attacking frigate
  - name: A raw pilot flies cover until the order has sunk in
    inputs: {experience: 0}
    orders:
      - Engage: {sender: captain, target: {id: 7, name: foe, x: 30, y: 0}}
    ticks:
      - expect: {commands: [keep_station: {guide: 3}]}
      - now: 4
        expect: {commands: [move]}
  - name: Says so when its carrier has gone
    inputs: {mother: none}
    expect:
      says: Following nobody, since my carrier has gone
