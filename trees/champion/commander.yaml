name: champion-commander
about: Keeps the army together, and sends it wherever it is the stronger. Strength is counted in power.
include: [../roles/rts/commander.yaml, ../rts/team.yaml, signals.yaml]

constants:
  HOME_RADIUS: 18
  BASE_RADIUS: 25           # of the enemy's base
  NEAR: 9
  LONGEST_DETOUR: 35
  FIRST_RAID: 200           # the least strength that leaves home
  SELF_RELIANT: 900
  EARLY_REACH: 1.3
  MARGIN: 1.2               # attack only with this much more than the enemy was seen to have
  NERVE: 1.4                # regroup at worse odds than these
  REGROUPING: 15            # seconds
  STORMING: 2000            # with this much, leave outlying derricks alone
  STORMING_ODDS: 2          # but only with this many times what the enemy has shown
  OVERWHELMING: 6000        # with this much, attack whatever is there
  FORGETTING: 0.995         # what is left of a sighting after each second
  STALE: 100                # seconds before a place is worth another look
  BEHIND: 3
  OUTPOST: 0.25             # the army gathers this far along the way to the enemy
  PATIENCE: 150             # seconds spent on one target before trying others
  LONGEST_SEARCH: 600       # seconds spent on reaching one of the enemy's starts
  TRIED_DETOUR: 100         # a target counts as this much farther each time that patience has run out

types:
  Soldier: {kind: Unit, armed: bool, x: number, y: number, cost: number, health: number, support: number, danger: number}
  Enemy:
    {kind: Unit, armed: bool, x: number, y: number, cost: number, danger: number, home_distance: number,
     building_distance: number}
  Area: {id: text, x: number, y: number, unseen_for: number}

inputs:                     # less than the role offers, since some are kept in memory whole
  home: Point
  units: list[Soldier]
  enemies: list[Enemy]
  sectors: list[Area]

blackboard:
  strength: 0
  feared: 0                 # the most that the enemy has lately shown at once
  cyborgs_seen: 1
  soldiers_seen: 3
  time_spent: {}            # on each target, so that one that cannot be reached is given up

define:
  point(place): "{x: place.x, y: place.y}"
  between(start, end, share): "{x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share}"
  march(place): hypot(place.x - core.x, place.y - core.y)
  # Counting the way from the present target too keeps the army from dithering.
  effort(place): >
    march(place) + hypot(place.x - target.x, place.y - target.y) / 2
    + TRIED_DETOUR * floor(get(time_spent, place.id, 0) / PATIENCE)
  beatable(place): place.danger * MARGIN < strength or strength > OVERWHELMING
  # Until it can be mended, a small army stays where new tanks can reach it as soon as the enemy's can.
  ready: mechanics > 1 or strength > SELF_RELIANT
  in_range(place): ready or place.home_distance <= place.enemy_start_distance * EARLY_REACH
  storming: strength > max(STORMING, feared * STORMING_ODDS)
  raids_ours(enemy): enemy.building_distance < NEAR and march(enemy) < LONGEST_DETOUR
  mopping_up: ready and all(building.kind == wall for building in enemy_buildings)
  # A large army far from home does not turn back for a few intruders: new tanks will deal with them.
  worth_turning_for(enemy): enemy.danger * 8 > strength or march(enemy) < LONGEST_DETOUR

root:
  sequence:
    - use: take_stock
    - use: choose_stance

subtrees:
  take_stock:
    ladder:
      - name: Weigh the armies
        set:
          strength: sum(unit.cost * unit.health / 100 for unit in units if unit.armed)
          mechanics: count(unit for unit in units if unit.kind == tank and not unit.armed)
          feared: max(feared * FORGETTING, sum(enemy.cost for enemy in enemies if enemy.armed))
          cyborgs_seen: cyborgs_seen * FORGETTING + count(enemy for enemy in enemies if enemy.kind == cyborg)
          soldiers_seen: soldiers_seen * FORGETTING + count(enemy for enemy in enemies if enemy.armed)
          soft_share: min(1, cyborgs_seen / max(1, soldiers_seen))
      - name: Find the core of the army
        pick: unit in units
        where: unit.armed
        best: unit.support - 10 * march(unit)
        then:
          set:
            core: point(unit)
            rear: point(unit)
      - name: Put the mechanics behind it
        pick: enemy in enemies
        where: enemy.armed and 0 < march(enemy) < NEAR + BEHIND
        best: -march(enemy)
        then:
          set:
            rear: between(core, enemy, -BEHIND / march(enemy))

  choose_stance:
    selector:
      - name: Defend the base
        pick: enemy in enemies
        where: enemy.kind != vtol and enemy.home_distance < HOME_RADIUS and worth_turning_for(enemy)
        best: -enemy.home_distance
        then:
          use: send
          with: {place: point(enemy), why: defend}
      - name: Regroup
        if: strength < OVERWHELMING and any(unit.armed and march(unit) < 2 and unit.danger > strength * NERVE for unit in units)
        sequence:
          - use: send
            with: {place: home, why: regroup}
          - say: Regrouping at home
            wait: REGROUPING
      - name: Meet raiders
        pick: enemy in enemies
        where: >
          enemy.armed and enemy.kind != vtol and beatable(enemy)
          and (march(enemy) < NEAR or not storming and raids_ours(enemy))
        best: -march(enemy)
        then:
          use: send
          with: {place: point(enemy), why: engage}
      - name: Attack
        if: strength >= min(OVERWHELMING, max(FIRST_RAID, feared * MARGIN))
        use: choose_target
      - name: Gather
        use: send
        with:
          place: between(home, enemy_starts[0], OUTPOST)
          why: gather

  choose_target:
    selector:
      - name: Storm the base
        if: storming
        selector:
          - name: A building in the base
            pick: building in enemy_buildings
            where: building.kind != wall and building.enemy_start_distance < BASE_RADIUS and beatable(building)
            lowest: effort(building)
            then:
              use: strike
              with: {id: building.id, place: point(building), building: building.id}
          - use: find_the_base
      - name: Nearest enemy building
        pick: building in enemy_buildings
        where: building.kind != wall and beatable(building) and in_range(building)
        best: -effort(building)
        then:
          use: strike
          with: {id: building.id, place: point(building), building: building.id}
      - name: Look for derricks
        pick: well in oil
        where: >
          not well.taken and well.unseen_for >= min(now, STALE)
          and beatable(well) and in_range(well) and effort(well) < 100
        best: -effort(well)
        then:
          use: strike
          with: {id: well.id, place: point(well)}
      - name: The enemy's base
        if: ready
        use: find_the_base
      - name: Hunt a straggler
        if: mopping_up
        pick: enemy in enemies
        best: -march(enemy)
        then:
          use: send
          with: {place: point(enemy), why: engage}
      - name: Search for the last enemy
        if: mopping_up
        say: "Places left to search: {len(leads)}"
        set:
          stance: search
          leads: "[sector for sector in sectors if sector.unseen_for > STALE / 2]"

  find_the_base:
    name: Find the base
    pick: start in enemy_starts
    where: start.unseen_for >= now and get(time_spent, start.id, 0) < LONGEST_SEARCH
    then:
      use: strike
      with: {id: start.id, place: point(start)}

  strike(id, place, building=""):
    sequence:
      - use: send
        with: {place: place, why: attack, building: building}
      - set:
          time_spent[id]: get(time_spent, id, 0) + 1

  send(place, why, building=""):
    say: "Orders: {why} at {round(place.x)}, {round(place.y)}"
    set:
      target: place
      stance: why
      quarry: building
