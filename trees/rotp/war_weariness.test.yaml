scenarios:
  - name: Strains that sum to exactly 2 are bearable
    inputs:
      {treaty: war, in_ship_range: true, personality: erratic, objective: militarist, my_enemies: 1, their_enemies: 1,
       population_lost: 0.2, factories_lost: 0.25, fleet_lost: 0.4375}
    expect:
      blackboard: {weary: false}
  - table: cases/war_weariness.jsonl
