defaults:
  ForceReport: {at: {x: 30, y: 0}, hull: 100, transports: 0}
  Doctrine: {tolerance: 0.3, missiles_free: false, authority: 1}
inputs:
  {style: bold, ability: 1, experience: 1, superior: none, home: {x: 0, y: 0}, enemy_planet: {x: 90, y: 0}, garrison: 1}
reports:
  - ForceReport: {sender: first}
  - ForceReport: {sender: second, transports: 2, at: {x: 60, y: 0}}

scenarios:
  - name: With no leader, sets the doctrine by its own style
    expect:
      sent:
        - Doctrine: {to: first, tolerance: 0.8, missiles_free: true}
        - Mission: {to: first, task: destroy, goal: {x: 90, y: 0}}
        - Mission: {to: second, task: assault, goal: {x: 90, y: 0}}
  - name: The leader overrules it
    inputs: {superior: leader}
    orders:
      - Doctrine: {sender: leader, aim: protect}
    expect:
      says: Following the doctrine of leader; 0% of the fleet is lost
      sent:
        - Doctrine: {to: second, tolerance: 0.3, missiles_free: false}
        - Mission: {to: second, task: protect, goal: {x: 0, y: 0}}
        - FleetReport: {to: leader, losses: 0}
  - name: Recalls only the nearer force to a siege
    inputs: {garrison: 0.9}
    expect:
      sent:
        - Mission: {to: first, task: protect}
        - Mission: {to: second, task: assault}
  - name: Sends one force against the enemy that another has found
    reports:
      - ForceReport: {sender: first}
      - ForceReport: {sender: second, sighting: {id: 7, name: foe, x: 40, y: 10}}
    expect:
      sent:
        - Mission: {to: first, task: destroy, goal: {x: 40, y: 10}}
        - Mission: {to: second, task: destroy, goal: {x: 40, y: 10}}
  - name: Withdraws once the losses pass the tolerance
    blackboard: {mustered: 1100}
    expect:
      sent:
        - Mission: {to: first, task: withdraw}
        - Mission: {to: second, task: withdraw}
