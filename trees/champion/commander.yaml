name: champion-commander
about: Keeps the army together, and sends it wherever it is the stronger.
include: [../rts/vocabulary.yaml, orders.yaml]

constants:
  HOME_RADIUS: 18
  FIRST_RAID: 200           # the army's worth, in power, before it leaves home
  MARGIN: 1.2               # attack only with this much more than the enemy was seen to have
  NERVE: 1.4
  FORGETTING: 0.995         # each second
  REGROUPING: 20
  TANKS_PER_MECHANIC: 4
  BEHIND: 3
  STALE: 100
  OVERWHELMING: 9000

types:
  Soldier: {id: text, kind: Unit, armed: bool, x: number, y: number, cost: number, health: number, support: number, danger: number, home_distance: number}
  Enemy: {id: text, kind: Unit, x: number, y: number, cost: number, armed: bool, home_distance: number, building_distance: number, danger: number}
  Building: {id: text, kind: Structure, x: number, y: number, danger: number, armed: bool}
  Well: {id: text, x: number, y: number, unseen_for: number, taken: bool, danger: number}
  Area: {id: text, x: number, y: number, unseen_for: number}

inputs:
  home: Point
  units: list[Soldier]
  enemies: list[Enemy]
  enemy_buildings: list[Building]
  enemy_starts: list[Area]
  oil: list[Well]
  sectors: list[Area]

blackboard:
  strength: 0
  feared: 0
  cyborgs_seen: 1
  soldiers_seen: 3

define:
  point(place): "{x: place.x, y: place.y}"
  march(place): hypot(place.x - core.x, place.y - core.y)
  from_target(place): hypot(place.x - target.x, place.y - target.y)
  effort(place): march(place) + from_target(place) / 2
  beatable(place): place.danger * MARGIN < strength or strength > OVERWHELMING

root:
  memory: false
  sequence:
    - use: take_stock
    - use: choose_stance

subtrees:
  take_stock:
    sequence:
      - set:
          strength: sum(unit.cost * unit.health / 100 for unit in units if unit.armed)
          feared: max(feared * FORGETTING, sum(enemy.cost for enemy in enemies if enemy.armed))
          cyborgs_seen: cyborgs_seen * FORGETTING + count(enemy for enemy in enemies if enemy.kind == cyborg)
          soldiers_seen: soldiers_seen * FORGETTING + count(enemy for enemy in enemies if enemy.armed)
          soft_share: min(1, cyborgs_seen / max(1, soldiers_seen))
          post: point(home)
          mechanics: count(unit for unit in units if unit.kind == tank and not unit.armed)
          short_of_mechanics: mechanics + 1 <= count(unit for unit in units if unit.armed) / TANKS_PER_MECHANIC
      - name: Find the core of the army
        result: success
        pick: unit in units
        where: unit.armed
        best: unit.support - 10 * march(unit)
        then:
          set:
            core: point(unit)
            rear: point(unit)
      - name: Put the mechanics behind it
        result: success
        pick: enemy in enemies
        where: enemy.armed and 0 < march(enemy) < 12
        best: -march(enemy)
        then:
          set:
            rear:
              x: core.x + (core.x - enemy.x) / march(enemy) * BEHIND
              y: core.y + (core.y - enemy.y) / march(enemy) * BEHIND

  choose_stance:
    selector:
      - name: Defend the base
        pick: enemy in enemies
        where: enemy.home_distance < HOME_RADIUS and enemy.kind != vtol and (enemy.danger * 8 > strength or march(enemy) < 25 or strength < 1000)
        best: -enemy.home_distance
        then:
          use: send
          with: {place: point(enemy), why: "'defend'"}
      - name: Regroup
        if: any(unit.armed and march(unit) < 2 and unit.danger > strength * NERVE for unit in units)
        sequence:
          - use: send
            with: {place: point(home), why: "'regroup'"}
          - wait: REGROUPING
      - name: Meet raiders
        pick: enemy in enemies
        where: enemy.armed and (enemy.building_distance < 9 or march(enemy) < 9) and enemy.kind != vtol and beatable(enemy) and march(enemy) < 35
        best: -march(enemy)
        then:
          use: send
          with: {place: point(enemy), why: "'engage'"}
      - name: Attack
        if: strength >= max(FIRST_RAID, feared * MARGIN) or strength > OVERWHELMING
        use: choose_target
      - name: Gather
        use: send
        with: {place: "{x: home.x * 0.75 + enemy_starts[0].x * 0.25, y: home.y * 0.75 + enemy_starts[0].y * 0.25}", why: "'gather'"}

  choose_target:
    selector:
      - name: Nearest enemy building
        pick: building in enemy_buildings
        where: building.kind != wall and beatable(building)
        best: -effort(building)
        then:
          use: send
          with: {place: point(building), why: "'attack'"}
      - name: Look at the oil
        pick: well in oil
        where: not well.taken and well.unseen_for >= min(now, STALE) and beatable(well)
        best: -effort(well)
        then:
          use: send
          with: {place: point(well), why: "'raid'"}
      - name: The enemy's base
        pick: start in enemy_starts
        where: start.unseen_for >= now
        then:
          use: send
          with: {place: point(start), why: "'attack'"}
      - name: Search for the last enemy
        if: not any(building.kind != wall for building in enemy_buildings)
        pick: sector in sectors
        best: sector.unseen_for - 5 * effort(sector)
        then:
          use: send
          with: {place: point(sector), why: "'search'"}

  send(place, why):
    say: "{why} at {place.x}, {place.y}"
    set:
      target: place
      stance: why
