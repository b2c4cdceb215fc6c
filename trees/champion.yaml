name: champion
about: A semperfi truck that plays to win, with a planned opening, all the oil it can hold, and modules.
extends: semperfi.yaml

constants:
  MIN_TRUCKS: 6
  MAX_TRUCKS: 7
  WELLS_PER_TRUCK: 4
  BUILDERS: [1, 2, 5]               # trucks kept at home while the opening lasts
  HELP_DISTANCE: 14
  LAND_GRAB: 150
  HOME_RADIUS: 16
  OIL_REACH: 1.3            # a well may be this many times as far from us as from the enemy
  LOSS_REMEMBERED: 60
  # The base, in order: how many of what, once this much power is in the bank.
  BASE_PLAN:
    - {kind: factory, count: 1, derricks: 0}
    - {kind: lab, count: 1, derricks: 0}
    - {kind: factory, count: 2, derricks: 0}
    - {kind: lab, count: 2, derricks: 0}
    - {kind: generator, count: 1, derricks: 0}
    - {kind: lab, count: 3, derricks: 4}
    - {kind: factory, count: 3, derricks: 9}
    - {kind: lab, count: 4, derricks: 11}
    - {kind: factory, count: 4, derricks: 12}
    - {kind: factory, count: 5, derricks: 15}
    - {kind: lab, count: 5, derricks: 15}
  SURPLUS: 300
  MODULE_POWER: {generator: -999, factory: 0, vtol_factory: 9999, lab: 150}
  SECOND_MODULE_POWER: 300

types:
  Building: {id: text, kind: Structure, finished: bool, upgradable: bool, modules: int, defences: int, distance: number, home_distance: number}
  Well:
    {id: text, taken: bool, distance: number, travel: number, threat_distance: number, home_distance: number,
     enemy_start_distance: number, support: number}

inputs:
  home: Point
  standing: table[Structure, int]
  threat_distance: number
  home_distance: number
  danger: number
  support: number

enums:
  Crew: [new, builders, prospectors]

blackboard:
  group: new

team:
  trucks_seen: 0
  scared_at: {}

define:
  at_home: home_distance <= HOME_RADIUS
  in_trouble: threat_distance < SAFE_DISTANCE and danger > support and home_distance > BASE_RADIUS
  ours(well): well.home_distance <= well.enemy_start_distance * OIL_REACH or well.support > 0
  worth_taking(well): >
    not well.taken and safe(well) and free(well.id) and ours(well)
    and now > get(scared_at, well.id, -999) + LOSS_REMEMBERED
  next_step: >
    first(step for step in BASE_PLAN if owned[step.kind] < step.count and step.kind in available)

root:
  memory: false
  sequence:
    - name: Join a crew
      result: success
      if: group == new
      set:
        trucks_seen: trucks_seen + 1
        group: builders if trucks_seen in BUILDERS else prospectors
    - name: Ask for trucks
      set:
        trucks_wanted: clamp(ceil(len(oil) / WELLS_PER_TRUCK), MIN_TRUCKS, MAX_TRUCKS)
    - name: Find work
      memory: true
      selector:
        - name: Run from danger
          if: in_trouble
          say: Running from {danger} power's worth of enemies
          command: retreat
          until: done or elapsed > 8
        - use: priorities
        - name: Idle
          say: Nothing to build with {round(power)} power
          wait: 1

subtrees:
  priorities:
    memory: true
    selector:
      - name: Prospect
        if: group == prospectors
        use: take_oil
        with: {within: 999}
      - name: Work on the base
        if: at_home
        use: build_base
      - name: Oil, once the base is up
        if: standing.lab > 1 and (group == prospectors or now > 300)
        use: take_oil
        with: {within: 999}
      - name: Go home
        if: not at_home
        say: Going home
        command: move
        with: {x: home.x, y: home.y}
        until: done or home_distance < 8 or elapsed > 15

  build_base:
    memory: true
    selector:
      - name: Power modules
        use: add_module
        with: {kinds: [generator]}
      - name: Oil at home
        if: owned.derrick < owned.generator * DERRICKS_PER_GENERATOR and standing.generator > 0
        use: take_oil
        with: {within: 14}
      - name: Help to build
        pick: building in buildings
        where: needs_help(building) and building.kind != derrick
        best: -building.distance
        then:
          use: assist
          with: {target: building.id}
      - name: More generators
        if: owned.derrick > owned.generator * DERRICKS_PER_GENERATOR and (standing.lab > 1 or now > 240)
        use: start
        with: {kind: generator}
      - name: Follow the base plan
        let:
          step: next_step
        if: step != none and (standing.derrick >= step.derricks and (power >= 0 or step.count == 1) or power >= SURPLUS)
        use: start
        with: {kind: step.kind}
      - name: Last oil at home
        if: standing.lab > 1
        use: take_oil
        with: {within: 14}
      - name: Other modules
        use: add_module
        with: {kinds: [factory, lab]}

  start(kind):
    claim: "'base'"
    limit: 1 if now < 200 else 2
    timeout: 75
    use: construct
    with: {kind: kind, site: agent if home_distance < 7 else none}

  take_oil(within):
    pick: well in oil
    where: well.distance <= within and worth_taking(well)
    best: -well.travel - (100 if group == prospectors and now < LAND_GRAB and well.home_distance < well.enemy_start_distance * 0.35 else 0)
    then:
      claim: well.id
      memory: true
      selector:
        - while: safe(well) and not in_trouble
          use: construct
          with: {kind: derrick, site: well.id}
        - name: Leave this well for a while
          set:
            scared_at[well.id]: now

  add_module(kinds):
    pick: building in buildings
    where: >
      building.kind in kinds and building.upgradable and free(building.id)
      and power >= MODULE_POWER[building.kind] + building.modules * SECOND_MODULE_POWER and building.distance < 30
    best:
      - -UPGRADE_ORDER[building.kind]
      - -building.distance
    then:
      claim: building.id
      say: Adding a module to {building.id}
      command: upgrade
      with: {target: building.id}
      until: done
