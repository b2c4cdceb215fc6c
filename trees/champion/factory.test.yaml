team: {trucks_wanted: 6}
inputs:
  kind: factory
  power: 50
  forces: {truck: 6, tank: 3}
  parts: [HalfTrack, MG1Mk1, Cannon1Mk1, LightRepair1, CyborgChaingun]
  standing: {derrick: 4}
  owned: {generator: 1}

scenarios:
  - name: Trucks come first
    inputs: {forces.truck: 5}
    expect: {ran: Trucks}

  - name: Keeps to a few trucks in a siege
    now: 600
    team: {stance: defend}
    inputs: {forces.truck: 3}
    expect:
      commands:
        - produce: {unit: tank}

  - name: Makes no tank on wheels unless the army is called out
    inputs: {parts: [MG1Mk1]}
    ticks:
      - expect: {ran: Wait for half-tracks, commands: []}
      - team: {stance: defend}
        expect: {commands: [produce]}

  - name: Leaves power for a generator that is overdue
    inputs: {standing.derrick: 5}
    expect: {ran: Save up, commands: []}

  - name: Makes a mechanic for four tanks
    inputs: {forces.tank: 4}
    expect:
      commands:
        - produce: {turrets: REPAIR_TURRETS}

  - name: Answers cyborgs with machine guns
    team: {soft_share: 1}
    expect:
      commands:
        - produce: {turrets: GUNS}

  - name: Answers armour with cannons
    constants: {MOST_CANNONS: 1}
    team: {soft_share: 0}
    expect:
      commands:
        - produce: {turrets: CANNONS}

  - name: Uses a cyborg factory
    inputs: {kind: cyborg_factory}
    expect: {ran: Cyborgs}
