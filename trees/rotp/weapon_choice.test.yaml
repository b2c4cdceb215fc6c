inputs:
  rivals: [{id: 0, relations: -80}, {id: 1, relations: 60}, {id: 2, relations: -10}, {id: 3, relations: -40}]
  weapons:
    - {id: 0, family: beam, raw_damage: 40, damage: [40, 40, 4, 40]}
    - {id: 1, family: missile, raw_damage: 20, damage: [12, 0, 15, 14]}
    - {id: 2, family: streaming, raw_damage: 10, damage: [8, 8, 8, 8]}
  fitted: []

scenarios:
  - name: The best worst case wins, and a friend's defences do not count
    expect:
      says: Fitting missile 1, for at least 12 damage a turn
      blackboard: {weapon: 1}
  - name: A fitted family is skipped
    inputs: {fitted: [missile]}
    expect:
      blackboard: {weapon: 2}
  - name: With no rival known, the strongest wins
    inputs: {rivals: []}
    expect:
      blackboard: {weapon: 0}
  - name: Every family is fitted
    inputs: {fitted: [beam, missile, streaming]}
    blackboard: {weapon: 2}
    expect:
      blackboard: {weapon: -1}
