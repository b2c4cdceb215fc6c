defaults:
  Building: {kind: factory}
  Soldier: {kind: tank, armed: true, home_distance: 5}

constants: {WAVE_SIZE: 2}
inputs:
  home: {x: 4, y: 4}
  units: []
  enemies: []
  enemy_buildings: []
  enemy_starts: [{id: start, x: 60, y: 60, unseen_for: 500}]
  sectors:
    - {id: west, x: 10, y: 50, unseen_for: 20}
    - {id: east, x: 50, y: 10, unseen_for: 90}

scenarios:
  - name: Gathers at home, aiming at the enemy's base
    expect:
      ran: Gather
      team:
        target: {x: 60, y: 60}
        post: {x: 4, y: 4}

  - name: Aims at the nearest known building
    inputs:
      enemy_buildings:
        - {id: far, x: 55, y: 55, home_distance: 70}
        - {id: near, x: 30, y: 30, home_distance: 35}
    expect:
      team:
        target: {x: 30, y: 30}

  - name: Searches the sector unseen for longest, once the base is known to be empty
    now: 600
    inputs:
      enemy_starts: [{id: start, x: 60, y: 60, unseen_for: 3}]
    expect:
      team:
        target: {x: 50, y: 10}

  - name: Repels an intruder instead of launching a wave
    inputs:
      units: [{}, {}]
      enemies: [{id: raider, x: 9, y: 9, home_distance: 7}]
    expect:
      team:
        post: {x: 9, y: 9}
        wave: 0

  - name: Trucks and soldiers far from home make no wave
    inputs:
      units: [{}, {armed: false}, {home_distance: 40}]
    expect:
      not_ran: Launch a wave

  - name: Gives a wave time to leave before launching the next
    inputs:
      units: [{}, {}]
    ticks:
      - expect: {team: {wave: 1}}
      - now: 44
        expect: {team: {wave: 1}}
      - now: 45
        expect: {team: {wave: 2}}
