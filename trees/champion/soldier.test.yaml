team:
  stance: attack
  target: {x: 50, y: 50}
  core: {x: 20, y: 30}
  rear: {x: 18, y: 28}
inputs:
  x: 30
  y: 30
  health: 100
  weapon: MG1Mk1
  home: {x: 4, y: 4}
  home_distance: 35
  threat_distance: 50
  support: 100
  danger: 0
  in_reach: []

scenarios:
  - name: Follows the commander
    expect:
      blackboard: {group: assault}
      commands:
        - advance: {x: 50, y: 50}

  - name: A mechanic keeps behind the army
    inputs: {weapon: none}
    expect:
      blackboard: {group: workshop}
      commands:
        - advance: {x: 18, y: 28}

  - name: Holds once it is there
    inputs: {x: 50, y: 50}
    expect: {ran: Hold, commands: []}

  - name: Shells the building that it has reached
    team: {quarry: "derrick-9"}
    inputs: {x: 48, y: 50}
    expect:
      commands:
        - attack: {target: derrick-9}

  - name: Falls back on the army when outgunned
    inputs: {danger: 300, threat_distance: 7}
    expect:
      commands:
        - move: {x: 20, y: 30}

  - name: Gets mended
    team: {mechanics: 1}
    inputs: {health: 54}
    expect: {commands: [retreat]}

  - name: A machine gun prefers a cyborg to a weaker tank
    inputs:
      in_reach:
        - {id: tank, kind: tank, weapon: MG1Mk1, health: 60}
        - {id: cyborg, kind: cyborg, weapon: none, health: 100}
    expect:
      commands:
        - attack: {target: cyborg}

  - name: Shoots a tank killer first
    inputs:
      in_reach:
        - {id: gun, kind: tank, weapon: MG1Mk1, health: 40}
        - {id: pod, kind: tank, weapon: Rocket-Pod, health: 100}
    expect:
      commands:
        - attack: {target: pod}

  - name: Searches the nearest place that nobody else has taken
    team:
      stance: search
      leads: [{id: taken, x: 31, y: 30}, {id: near, x: 40, y: 30}, {id: far, x: 60, y: 60}]
    claims: [taken]
    expect:
      commands:
        - advance: {x: 40, y: 30}
