inputs:
  fleets: []
  colonies: [{id: Home, x: 0, y: 0, ours: 300, enemy: 0, production: 60, building: null}]
  empty_stars: []
  targets: []
  ships: {fighter: 15, bomber: 0, settler: 0, base: 0}
  ship_costs: {fighter: 20, bomber: 30, settler: 150, base: 60}
  my_fleet: 300
  my_enemies: 0

scenarios:
  - name: Without a victim, a small fleet is enough
    expect: {commands: []}
  - name: With one, it arms before any war
    team: {victim: red}
    expect: {commands: [{commission: {ship: bomber}}]}
