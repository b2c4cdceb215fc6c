inputs:
  role: fighter
  has_fastest_engine: true
  free_space: 50
  total_space: 100
  hull_size: 0
  obsolete: false
  remaining_life: 0
  unit_cost: 20
  ship_count: 30
  built_count: 30
  same_design: false
  old_damage: 1
  new_damage: 1.1
  old_warp: 5
  new_warp: 5
  old_armor: 1
  new_armor: 1
  old_computer: 1
  new_computer: 1
  old_maneuver: 1
  new_maneuver: 1
  free_slot: 1
  need_scouts: false
  colony_ships_en_route: false
  at_war: false
  my_enemies: 0

scenarios:
  - name: A small gain changes nothing
    expect: {commands: []}
  - name: A large one is adopted
    inputs: {new_damage: 2}
    expect: {commands: [adopt_design]}
