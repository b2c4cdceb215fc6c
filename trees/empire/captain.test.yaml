defaults:
  Stack: {armed: true, count: 10, cost: 20}
  Target: {hostile: true, in_stasis: false, can_teleport: false, max_move: 1, distance: 1, path_length: 0}
inputs:
  is_colony: false
  ai_controlled: true
  can_retreat: true
  can_move: true
  is_armed: true
  missiles_in_flight: false
  colony: none
  colony_pact: false
  wants_war: true
  ward: none
  can_be_targeted: true
  friendly_system: false
  personality: ruthless
  stacks: [{id: 0, side: self}, {id: 1, side: enemy}]
  kills: [{attacker: 0, target: 1, pct: 0.3}, {attacker: 1, target: 0, pct: 0.3}]
  can_change_target: true
  current_target: -1
  guards_colony: false
  auto_resolve: true
  can_teleport: false
  max_move: 1
  targets: [{id: 1, kill_pct: 0.3, threat_pct: 0.3, pop_kill_pct: 0, pop_threat_pct: 0}]

scenarios:
  - name: It fights an equal
    expect: {commands: [{fire: {target: 1}}]}
  - name: It leaves a battle that it would lose
    inputs: {kills: [{attacker: 0, target: 1, pct: 0.1}, {attacker: 1, target: 0, pct: 0.9}]}
    expect: {commands: [retreat]}
