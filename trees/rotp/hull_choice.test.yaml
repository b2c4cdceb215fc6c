defaults:
  Design: {incumbent: false}
inputs:
  designs:
    - {id: 0, cost: 30, damage: 3}
    - {id: 1, cost: 600, damage: 70}
    - {id: 2, cost: 100, damage: 9, incumbent: true}

scenarios:
  - name: The big hull is best when the budget fits it
    inputs: {budget: 1200}
    expect:
      blackboard: {design: 1, ships: 2}
  - name: Only whole ships count
    inputs: {budget: 1100}
    expect:
      blackboard: {design: 0, ships: 36}
  - name: The incumbent wins a tie
    inputs: {budget: 100}
    expect:
      blackboard: {design: 2, ships: 1}
  - name: Too poor for any
    inputs: {budget: 20}
    expect:
      blackboard: {design: -1, ships: 0}
