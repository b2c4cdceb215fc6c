about: Each scenario starts with a builder at home, after the opening.

defaults:
  Well: {taken: false, distance: 10, travel: 10, home_distance: 10, enemy_start_distance: 60, threat_distance: 99, support: 0}
  Building: {finished: true, upgradable: false, modules: 0, defences: 0, distance: 5, travel: 5, home_distance: 5,
             enemy_start_distance: 60, threat_distance: 99}

now: 200
blackboard: {group: builders}
inputs:
  power: 100
  owned: {derrick: 4, generator: 1, factory: 3, lab: 3}
  standing: {derrick: 4, generator: 1, factory: 3, lab: 3}
  available: [derrick, generator, factory, lab]
  buildings: []
  oil: []
  gateways: []
  home: {x: 5, y: 5}
  home_distance: 10
  threat_distance: 99
  danger: 0
  support: 0

scenarios:
  - name: The third truck is a prospector
    blackboard: {group: new}
    team: {trucks_born: 2}
    expect: {blackboard: {group: prospectors}, team: {trucks_wanted: 6}, ran: Idle}

  - name: Opens with a factory
    now: 1
    inputs: {owned.factory: 0, owned.lab: 0}
    expect:
      commands:
        - build: {structure: factory}

  - name: Adds a third factory once four derricks can feed it
    inputs: {owned.factory: 2}
    expect:
      ran: Follow the base plan
      commands:
        - build: {structure: factory}

  - name: Adds a generator as soon as a fifth derrick is ordered
    inputs: {owned.derrick: 5}
    expect:
      commands:
        - build: {structure: generator}

  - name: Builds beside a derrick when home is full, and tries another if that fails
    inputs:
      owned.factory: 1
      buildings:
        - {id: front, kind: derrick, travel: 20, enemy_start_distance: 40}
        - {id: back, kind: derrick, travel: 20, enemy_start_distance: 80}
    ticks:
      - expect: {ran: At home}
      - results: {build: failed}
        expect:
          commands:
            - build: {structure: factory, site: back}
      - results: {build: failed}
        expect: {team: {scared_at.back: 202}}
      - expect: {ran: At home}
      - results: {build: failed}
        expect:
          commands:
            - build: {structure: factory, site: front}

  - name: Leaves an early surplus for the first tanks
    inputs: {power: 500}
    expect: {ran: Idle}

  - name: Spends a full bank before it adds to its income
    now: 400
    inputs:
      power: 900
      owned.derrick: 5
      buildings: [{id: dynamo, kind: generator, upgradable: true}]
    expect:
      commands:
        - build: {structure: lab}

  - name: Adds a cyborg factory when the rest of the plan leaves a surplus
    now: 400
    inputs: {power: 300, owned.factory: 5, owned.lab: 5, owned.cyborg_factory: 0, available: [cyborg_factory]}
    expect:
      commands:
        - build: {structure: cyborg_factory}

  - name: Adds a power module even when in debt
    inputs:
      power: -50
      buildings: [{id: works, kind: factory, upgradable: true}, {id: dynamo, kind: generator, upgradable: true}]
    expect:
      commands:
        - upgrade: {target: dynamo}

  - name: Adds a factory module when it can pay
    inputs:
      buildings: [{id: works, kind: factory, upgradable: true}]
    expect: {ran: Other modules, commands: [upgrade]}

  - name: Helps to build
    inputs:
      buildings: [{id: works, kind: factory, finished: false}]
    expect:
      commands:
        - help: {target: works}

  - name: Feeds a waiting generator before it helps
    inputs:
      owned.derrick: 3
      buildings: [{id: works, kind: factory, finished: false}]
      oil: [{id: near}]
    expect: {ran: Oil that a generator is waiting for, commands: [build]}

  - name: Takes the rest of the oil at home
    inputs:
      oil: [{id: near}]
    expect: {ran: The rest of the oil at home}

  - name: A builder goes for far oil only later
    inputs:
      oil: [{id: far, distance: 30}]
    ticks:
      - expect: {ran: Idle}
      - {now: 300, expect: {ran: "Oil, when the base needs nothing"}}

  - name: A builder turns back from far oil while the base is waiting
    now: 400
    inputs:
      home_distance: 30
      power: 300
      oil: [{id: far, distance: 30}]
    expect: {ran: Come back}

  - name: A prospector at home builds when power piles up
    now: 400
    blackboard: {group: prospectors}
    inputs:
      power: 400
      oil: [{id: far, distance: 30}]
    expect: {ran: Follow the base plan}

  - name: A prospector races for the middle, and leaves a well from which it is driven
    now: 100
    blackboard: {group: prospectors}
    inputs:
      oil: [{id: near}, {id: middle, travel: 35, home_distance: 35, enemy_start_distance: 35}]
    ticks:
      - expect:
          commands:
            - build: {structure: derrick, site: middle}
      - inputs: {home_distance: 30, threat_distance: 7, danger: 200}
        expect: {cancelled: [build], team: {scared_at.middle: 101}}
      - expect: {ran: Run from danger, commands: [move]}

  - name: Comes home when there is nothing to do outside
    inputs: {home_distance: 30}
    expect: {ran: Come back}
