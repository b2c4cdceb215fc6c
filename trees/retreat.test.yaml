defaults:
  Stack: {armed: true, count: 1, cost: 100}
inputs:
  {is_colony: false, ai_controlled: true, can_retreat: true, can_move: true, is_armed: true, missiles_in_flight: false,
   colony: none, colony_pact: false, wants_war: true, ward: none, can_be_targeted: true, friendly_system: false,
   personality: ruthless, stacks: [{id: 0, side: self}, {id: 1, side: enemy}],
   kills: [{attacker: 0, target: 1, pct: 0.5}, {attacker: 1, target: 0, pct: 1}]}

scenarios:
  - name: Leaves when outgunned two to one
    expect:
      says: Retreating, outgunned 2 to 1
      blackboard: {retreat: true, retreat_ratio: 1.5}
  - name: An honorable leader holds the same odds at home
    inputs: {personality: honorable, friendly_system: true}
    expect:
      blackboard: {retreat: false, retreat_ratio: 6}
  - name: Stays at exactly the trigger
    inputs:
      kills: [{attacker: 0, target: 1, pct: 0.5}, {attacker: 1, target: 0, pct: 0.625}]
    expect:
      blackboard: {retreat: false}
  - table: rotp/cases/retreat.jsonl
