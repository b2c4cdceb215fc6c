defaults:
  Fleet: {x: 0, y: 0, strength: 0, settlers: 0}
  Colony: {x: 0, y: 0, ours: 0, enemy: 0, production: 60, building: fighter}
  EmptyStar: {y: 0, enemy: 0, size: 50, settling: false}
  Target: {x: 9, y: 0, ours: 0, guard: 100, priority: 1}
inputs:
  fleets: []
  colonies: [{id: Home}]
  empty_stars: []
  targets: []
  ships: {fighter: 0, bomber: 0, settler: 0, base: 0}
  ship_costs: {fighter: 20, bomber: 30, settler: 150, base: 60}
  my_fleet: 0
  my_enemies: 0

scenarios:
  - name: A settler goes to the nearer of two like stars, and another is ordered
    inputs:
      fleets: [{id: Home, settlers: 1}]
      ships.settler: 1
      empty_stars: [{id: Far, x: 6}, {id: Near, x: 3}]
    expect:
      commands:
        - send: {ships: settler, star: Near}
        - commission: {colony: Home, ship: settler}
  - name: An idle yard builds warships
    inputs: {colonies: [{id: Home, building: null}]}
    expect: {commands: [{commission: {ship: fighter, count: 2}}]}
  - name: A besieged colony rushes its defenses and is relieved
    inputs:
      fleets: [{id: Home, strength: 500}]
      colonies: [{id: Home, ours: 500}, {id: Outpost, x: 5, enemy: 200}]
    expect:
      commands:
        - rush: {colony: Outpost, work: defenses}
        - send: {star: Outpost, strength: 300}
  - name: An attack takes no more than it needs
    inputs:
      fleets: [{id: Home, strength: 2000}]
      targets: [{id: Minor}, {id: Prize, priority: 5}]
    expect: {commands: [{send: {star: Prize, strength: 495}}]}
  - name: A fleet that is too weak waits
    inputs:
      fleets: [{id: Home, strength: 300}]
      targets: [{id: Prize}]
    expect: {ran: [Gather, Already there], commands: []}
  - name: A siege is kept up
    inputs:
      fleets: [{id: Prize, strength: 300}]
      targets: [{id: Prize, guard: 0, ours: 300}]
    expect: {commands: []}
