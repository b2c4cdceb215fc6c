about: Each scenario starts with a strong army, and two mechanics, in the middle of the map.

defaults:
  Soldier: {kind: tank, armed: true, x: 30, y: 30, cost: 500, health: 100, support: 500, danger: 0}
  Enemy: {kind: tank, armed: true, x: 36, y: 30, cost: 100, danger: 100, home_distance: 40, building_distance: 20}
  Building: {kind: derrick, x: 40, y: 40, danger: 0, home_distance: 60, enemy_start_distance: 20}
  Well: {x: 35, y: 35, unseen_for: 500, taken: false, danger: 0, home_distance: 40, enemy_start_distance: 40}

now: 500
inputs:
  home: {x: 4, y: 4}
  units: [{}, {armed: false}, {armed: false}]
  enemies: []
  enemy_buildings: []
  enemy_starts: [{id: start, x: 60, y: 60, unseen_for: 10}]
  oil: []
  sectors: [{id: stale, x: 10, y: 50, unseen_for: 200}, {id: fresh, x: 30, y: 30, unseen_for: 0}]

scenarios:
  - name: Defends the base
    inputs:
      enemies: [{x: 10, y: 10, home_distance: 8}]
    expect: {team: {stance: defend, target: {x: 10, y: 10}}}

  - name: Regroups when the army is outgunned
    inputs:
      units: [{danger: 800}]
    expect: {status: running, team: {stance: regroup}}

  - name: Meets an enemy close by, with the mechanics behind
    inputs:
      enemies: [{}]
    expect: {team: {stance: engage, rear: {x: 27, y: 30}}}

  - name: Gathers while the enemy is thought stronger
    blackboard: {feared: 600}
    expect: {team: {stance: gather, target: {x: 18, y: 18}}}

  - name: Passes by a building that is too well defended
    inputs:
      enemy_buildings: [{id: guarded, danger: 450}, {id: open, x: 55}]
    expect: {team: {stance: attack, quarry: open}}

  - name: Stays on its own half until it has two mechanics
    inputs:
      units: [{}, {armed: false}]
      enemy_buildings: [{id: far}]
    expect: {team: {stance: gather}}

  - name: A far stronger army leaves derricks and raiders alone, and storms the base
    inputs:
      units: [{cost: 2500}]
      enemies: [{x: 50, building_distance: 2}]
      enemy_buildings: [{id: outlying, enemy_start_distance: 40}]
      enemy_starts: [{id: start, x: 60, y: 60, unseen_for: 500}]
    ticks:
      - expect: {ran: Find the base, team: {target: {x: 60, y: 60}}}
      - inputs:
          enemy_buildings: [{id: outlying, enemy_start_distance: 40}, {id: works, kind: factory, x: 58, y: 58}]
        expect: {team: {quarry: works}}

  - name: Gives up a building that it cannot reach
    blackboard: {time_spent: {island: 150}}
    inputs:
      enemy_buildings: [{id: island}, {id: other, x: 55}]
    expect: {team: {quarry: other}}

  - name: Looks for derricks on wells that it has not seen lately
    inputs:
      oil: [{id: well}]
    expect: {ran: Look for derricks}

  - name: Then tries the enemy's base
    inputs:
      enemy_starts: [{id: start, x: 60, y: 60, unseen_for: 500}]
    expect: {team: {target: {x: 60, y: 60}}}

  - name: Hunts the last truck
    inputs:
      enemies: [{kind: truck, armed: false, x: 50}]
    expect: {ran: Hunt a straggler}

  - name: Spreads out when no enemy is known
    expect:
      says: "Places left to search: 1"
      team: {stance: search}
