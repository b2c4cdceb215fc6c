name: champion
about: >
  A semperfi truck that plays to win. The note's ladder takes no oil until the bank is nearly empty; here
  prospectors race for the oil from the start, while builders raise the base to a plan.
extends: semperfi.yaml

constants:
  MIN_TRUCKS: 6
  MAX_TRUCKS: 7
  WELLS_PER_TRUCK: 4
  BUILDERS: [1, 2, 5]       # which trucks, in order of birth, stay at home
  HOME_RADIUS: 16
  HELP_DISTANCE: 14
  CLOSE_TO_HOME: 7          # this close, a truck builds beside itself and saves the drive
  LAND_GRAB: 150            # seconds during which prospectors leave the wells near home to the builders
  EARLY_GAME: 240
  FIRST_WAVE: 330           # until then, what is in the bank is saved for tanks
  LATE_GAME: 600
  OIL_REACH: 1.3            # early on, a well may be this many times as far from us as from the enemy
  SCARE: 60                 # seconds for which a place is left alone after a truck failed to build there
  PATIENCE: 75
  # The base, in order. A step waits for the derricks to pay for it, or for a surplus.
  BASE_PLAN:
    - {kind: factory, count: 1, derricks: 0}
    - {kind: lab, count: 1, derricks: 0}
    - {kind: factory, count: 2, derricks: 0}
    - {kind: generator, count: 1, derricks: 0}
    - {kind: lab, count: 2, derricks: 0}
    - {kind: factory, count: 3, derricks: 4}
    - {kind: lab, count: 3, derricks: 4}
    - {kind: lab, count: 4, derricks: 11}
    - {kind: factory, count: 4, derricks: 12}
    - {kind: factory, count: 5, derricks: 15}
    - {kind: lab, count: 5, derricks: 15}
    - {kind: cyborg_factory, count: 4, derricks: 99}      # only from a surplus
  SURPLUS: 300
  MODULE_POWER: {factory: 60, lab: 150}     # in the bank before a first module; a second needs a surplus too

enums:
  Crew: [new, builders, prospectors]

inputs:
  home: Point               # only its position, so that it can be kept as a point

blackboard:
  group: new

team:
  trucks_born: 0
  scared_at: {}

define:
  in_trouble: threat_distance < SAFE_DISTANCE and danger > support and home_distance > BASE_RADIUS
  can_hold(well): well.home_distance <= well.enemy_start_distance * OIL_REACH or well.support > 0 or now > LATE_GAME
  shunned(place): now <= get(scared_at, place.id, -SCARE) + SCARE
  worth_taking(well): not well.taken and safe(well) and free(well.id) and can_hold(well) and not shunned(well)
  left_to_builders(well): group == prospectors and now < LAND_GRAB and well.home_distance * 3 < well.enemy_start_distance
  capacity: owned.generator * DERRICKS_PER_GENERATOR
  opening_done: owned.lab > 1 or now > EARLY_GAME
  next_step: first(step for step in BASE_PLAN if owned[step.kind] < step.count and step.kind in available)
  has_surplus: power >= SURPLUS and now > FIRST_WAVE
  due(step): standing.derrick >= step.derricks and (power >= 0 or step.count == 1) or has_surplus
  short_of_generators: opening_done and owned.derrick > capacity and 'generator' in available
  power_module_due: >
    any(building.kind == generator and building.upgradable and free(building.id) for building in buildings)
  # With a full bank, what is short is factories and labs to spend it.
  wants_income: power < 3 * SURPLUS or next_step == none
  base_waiting: short_of_generators or power_module_due or next_step != none and due(next_step)
  needed_at_home: now > EARLY_GAME and power > SURPLUS and base_waiting and home_distance <= HOME_RADIUS
  module_due(building): >
    building.kind == generator
    or building.kind in MODULE_POWER and power >= MODULE_POWER[building.kind] + building.modules * SURPLUS

root:
  memory: false
  sequence:
    - name: Join a crew
      result: success
      if: group == new
      set:
        trucks_born: trucks_born + 1
        group: builders if trucks_born in BUILDERS else prospectors
    - name: Ask for trucks
      set:
        trucks_wanted: clamp(ceil(len(oil) / WELLS_PER_TRUCK), MIN_TRUCKS, MAX_TRUCKS)
    - name: Find work
      memory: true
      selector:
        - name: Run from danger
          if: in_trouble
          use: go_home
        - name: Prospect
          if: group == prospectors and not needed_at_home
          use: take_oil
        - name: Work on the base
          if: home_distance <= HOME_RADIUS
          use: build_base
        - name: Oil, when the base needs nothing
          if: now > EARLY_GAME and not base_waiting
          use: take_oil
        - name: Come back
          if: home_distance > HOME_RADIUS
          use: go_home
        - name: Idle
          say: Nothing to build
          check: true

subtrees:
  build_base:
    memory: true
    selector:
      - name: Power modules
        about: They are free, and raise a derrick's income by half.
        if: power_module_due and wants_income
        use: upgrade_something
      - name: Oil that a generator is waiting for
        if: not needed_at_home and standing.generator > 0 and owned.derrick < standing.generator * DERRICKS_PER_GENERATOR
        use: take_oil
        with: {within: HELP_DISTANCE}
      - name: Help to build
        pick: building in buildings
        where: needs_help(building) and building.kind != derrick
        best: -building.distance
        then:
          use: assist
          with: {target: building.id}
      - name: More generators
        about: Derricks that are only ordered count too, so that none waits for its generator.
        if: short_of_generators and wants_income
        use: found
        with: {kind: generator}
      - name: Follow the base plan
        let:
          step: next_step
        if: step != none and due(step)
        use: found
        with: {kind: step.kind}
      - name: The rest of the oil at home
        if: opening_done and free('base')
        use: take_oil
        with: {within: HELP_DISTANCE}
      - name: Other modules
        use: upgrade_something

  found(kind):
    about: One new building at a time, at first, so that the other trucks help with it.
    claim: "'base'"
    limit: 1 if now < EARLY_GAME else 2 if power < SURPLUS else 3
    memory: true
    selector:
      - name: At home
        timeout: PATIENCE
        use: construct
        with:
          kind: kind
          site: agent if home_distance < CLOSE_TO_HOME else none
      - name: Beside a derrick, when home is full
        pick: building in buildings
        where: building.kind == derrick and safe(building) and not shunned(building)
        best: building.enemy_start_distance - building.travel
        then:
          memory: true
          selector:
            - timeout: 2 * PATIENCE
              use: construct
              with: {kind: kind, site: building.id}
            - use: shun
              with: {id: building.id}

  take_oil(within=999):
    pick: well in oil
    where: well.distance <= within and well.travel <= 2 * within and worth_taking(well)
    best: [not left_to_builders(well), -well.travel]
    then:
      claim: well.id
      memory: true
      selector:
        - while: safe(well) and not in_trouble
          timeout: 2 * PATIENCE
          use: construct
          with: {kind: derrick, site: well.id}
        - use: shun
          with: {id: well.id}

  shun(id):
    name: Leave this place for a while
    set:
      scared_at[id]: now

  upgrade_something:
    name: Add a module
    pick: building in buildings
    where: building.upgradable and free(building.id) and module_due(building)
    best:
      - -UPGRADE_ORDER[building.kind]
      - -building.distance
    then:
      claim: building.id
      say: Adding a module to {building.id}
      command: upgrade
      with: {target: building.id}
      until: done

  go_home:
    say: Going home
    command: move
    with: {x: home.x, y: home.y}
    until: done or home_distance < CLOSE_TO_HOME or elapsed > 10
