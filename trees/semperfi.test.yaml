about: The truck's ladder, rung by rung. Each scenario starts from a base that has all its fundamentals.

defaults:
  Well: {taken: false, distance: 10, threat_distance: 99}
  Gateway: {defences: 0, home_distance: 10, enemy_start_distance: 50, threat_distance: 99}
  Building: {finished: true, upgradable: false, defences: 0, distance: 5, home_distance: 5}

now: 60
inputs:
  power: 500
  owned: {derrick: 2, generator: 1, factory: 1, cyborg_factory: 1, vtol_factory: 1, lab: 1, command_centre: 1}
  available: [derrick, generator, factory, cyborg_factory, vtol_factory, lab, command_centre, tower, hardpoint, artillery]
  buildings: []
  oil: []
  gateways: []

scenarios:
  - name: Waits when no rung applies
    expect:
      ran: Idle
      commands: []
      says: Nothing to build with 500 power
      team: {trucks_wanted: 9}

  - name: Asks for fewer trucks when poor
    inputs: {power: 249}
    expect:
      team: {trucks_wanted: 5}

  - name: Seals the enemy's gateway in the opening, with two factories
    now: 0
    inputs:
      owned.factory: 2
      gateways:
        - {id: ours}
        - {id: theirs, enemy_start_distance: 6}
    expect:
      ran: Seal the enemy in
      commands:
        - build: {structure: hardpoint, site: theirs}

  - name: Four derricks need no second generator
    inputs: {owned.derrick: 4}
    expect:
      not_ran: More generators

  - name: A fifth derrick needs a second generator
    inputs: {owned.derrick: 5}
    expect:
      commands:
        - build: {structure: generator}

  - name: Helps with a generator before starting another
    inputs:
      owned.derrick: 9
      buildings:
        - {id: lab-1, kind: lab, finished: false, distance: 1}
        - {id: generator-1, kind: generator, finished: false}
    expect:
      commands:
        - help: {target: generator-1}

  - name: Takes the closest oil that is safe, untaken and not another truck's
    inputs:
      power: 249
      oil:
        - {id: guarded, distance: 1, threat_distance: 9}
        - {id: taken, distance: 2, taken: true}
        - {id: claimed, distance: 3}
        - {id: far, distance: 30}
        - {id: near, distance: 8}
    claims: [claimed]
    expect:
      ran: Oil when poor
      commands:
        - build: {structure: derrick, site: near}
      claims: [near]

  - name: Finishes its job when power changes, then lets go of the site
    inputs:
      power: 100
      oil: [{id: well}]
    ticks:
      - expect: {commands: [build]}
      - inputs: {power: 2000}
        expect: {status: running, commands: [], cancelled: []}
      - results: {build: done}
        expect: {status: success, claims: []}

  - name: Gives up on oil when an enemy comes near it
    inputs:
      power: 100
      oil: [{id: well}]
    ticks:
      - expect: {commands: [build]}
      - inputs:
          oil: [{id: well, threat_distance: 4}]
        expect: {cancelled: [build], claims: []}

  - name: Without oil to take, adds a module, generators first
    inputs:
      power: 100
      buildings:
        - {id: lab-1, kind: lab, upgradable: true}
        - {id: generator-1, kind: generator, upgradable: true}
    expect:
      commands:
        - upgrade: {target: generator-1}

  - name: Without oil or modules, guards a nearby derrick outside the base
    inputs:
      power: 100
      buildings:
        - {id: at-home, kind: derrick}
        - {id: outpost, kind: derrick, home_distance: 25}
    expect:
      commands:
        - build: {structure: tower, site: outpost}

  - name: When poor, expands only with no factory or lab to keep a reserve for
    inputs:
      power: 100
      owned: {derrick: 0, generator: 0, factory: 0, cyborg_factory: 0, vtol_factory: 0, lab: 0}
    expect:
      ran: [Oil when poor, Add a factory]

  - name: Helps with the closest unfinished building
    inputs:
      buildings:
        - {id: lab-1, kind: lab, finished: false, distance: 12}
        - {id: lab-2, kind: lab, finished: false, distance: 3}
    expect:
      commands:
        - help: {target: lab-2}

  - name: Exactly LOW_POWER is enough for a fundamental
    inputs: {power: LOW_POWER, owned.lab: 0}
    expect:
      ran: Fundamentals
      commands:
        - build: {structure: lab}

  - name: With two factories, takes oil on middling power
    inputs:
      owned.factory: 2
      oil: [{id: well}]
    expect:
      ran: Oil when comfortable

  - name: Keeps LOW_POWER in reserve for each factory and lab
    inputs: {power: 1499, owned.factory: 3}
    expect:
      ran: Idle
      not_ran: Keep a reserve

  - name: Exactly HIGH_POWER is enough to expand
    inputs: {power: HIGH_POWER, owned.factory: 2}
    expect:
      ran: [Expand when rich, Add a cyborg factory]

  - name: Matches labs to factories
    inputs: {power: 5000, owned.factory: 2, owned.cyborg_factory: 2}
    expect:
      commands:
        - build: {structure: lab}

  - name: Matches VTOL factories to factories
    inputs: {power: 5000, owned.vtol_factory: 0}
    expect:
      commands:
        - build: {structure: vtol_factory}

  - name: Adds a factory once the rest have caught up
    inputs: {power: 5000}
    expect:
      commands:
        - build: {structure: factory}

  - name: One truck at a time fortifies gateways
    inputs:
      power: 5000
      available: [hardpoint, artillery]
      gateways:
        - {id: north, home_distance: 20}
        - {id: east, home_distance: 8}
    ticks:
      - expect:
          commands:
            - build: {structure: hardpoint, site: east}
      - results: {build: done}
      - claims: [gateways]
        expect:
          commands:
            - build: {structure: artillery}

  - name: Adds a module before artillery
    inputs:
      power: 5000
      available: [artillery]
      buildings: [{id: factory-1, kind: factory, upgradable: true}]
    expect:
      commands:
        - upgrade: {target: factory-1}
