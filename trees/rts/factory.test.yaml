team: {trucks_wanted: 5}
inputs:
  kind: factory
  power: 300
  forces: {truck: 5}
  parts: [MG1Mk1, CyborgChaingun]

scenarios:
  - name: Makes the trucks that are asked for, even without power
    inputs: {power: 0, forces.truck: 4}
    expect:
      commands:
        - produce: {unit: truck}

  - name: Then makes tanks
    expect:
      commands:
        - produce: {unit: tank}

  - name: A cyborg factory makes cyborgs, never trucks
    inputs: {kind: cyborg_factory, forces.truck: 0}
    expect:
      commands:
        - produce: {unit: cyborg}

  - name: Leaves the last power to trucks and labs
    inputs: {power: 49}
    expect: {ran: Idle, commands: []}

  - name: Waits for a weapon
    inputs: {kind: vtol_factory}
    expect: {ran: Idle, commands: []}

  - name: Makes a mechanic for every five tanks
    inputs:
      forces: {truck: 5, tank: 5}
      parts: [MG1Mk1, LightRepair1]
    expect: {ran: Mechanics}

  - name: Makes some cannons once it can
    constants: {CANNON_SHARE: 1}
    inputs:
      parts: [MG1Mk1, Cannon1Mk1]
    expect: {ran: Cannons}
