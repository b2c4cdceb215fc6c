scenarios:
  - name: A tenth of the hull is still room to improve
    inputs:
      {role: fighter, has_fastest_engine: true, free_space: 50, total_space: 500, hull_size: 0, obsolete: false,
       remaining_life: 5, unit_cost: 10, ship_count: 1, built_count: 1, same_design: false, old_damage: 1,
       new_damage: 1, old_warp: 1, new_warp: 1, old_armor: 0, new_armor: 0, old_computer: 0, new_computer: 0,
       old_maneuver: 0, new_maneuver: 0, free_slot: 1, need_scouts: false, colony_ships_en_route: false,
       at_war: false, my_enemies: 0}
    expect:
      blackboard: {action: replace}
  - table: cases/designer.jsonl
