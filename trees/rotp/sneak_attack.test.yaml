scenarios:
  - name: A score exactly at the bar is not enough
    inputs:
      {personality: erratic, objective: militarist, my_enemies: 0, their_enemies: 0, my_tech: 10, can_colonize: false,
       factories: 10, bases: 0, base_cost: 100, fleet_value: 0}
    expect:
      says: Not worth a sneak attack, at 0.5 of the 0.5 needed
  - table: cases/sneak_attack.jsonl
