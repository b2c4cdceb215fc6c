name: champion-soldier
about: Goes where the commander says, never far ahead of its friends, and shoots what its weapon hurts most.
extends: ../rts/soldier.yaml
include: signals.yaml

constants:
  HURT: 55
  NERVE: 2
  RIGHT_WEAPON: 60          # a suitable target is worth this much health in the choice
  TANK_KILLERS: [Rocket-Pod, Rocket-LtA-T, Rocket-HvyA-T, CyborgRocket]     # they hit hard, and are frail
  KILLER_FIRST: 80          # and one of these is worth this much
  CLOSE_TO_CORE: 6

enums:
  Group: [reserve, assault, workshop, searchers]

define:
  goal: rear if weapon == none else target
  away(point): hypot(point.x - x, point.y - y)
  outgunned: stance == regroup or danger > support * NERVE and threat_distance < GUNSHOT
  refuge: core if stance != regroup and away(core) > CLOSE_TO_CORE else home
  suits(enemy): (enemy.kind == cyborg) == (weapon in GUNS)
  menace(enemy): KILLER_FIRST if enemy.weapon in TANK_KILLERS else 0
  appeal(enemy): (RIGHT_WEAPON if suits(enemy) else 0) + menace(enemy) - enemy.health
  duty: workshop if weapon == none else reserve if stance == gather else searchers if stance == search else assault

root:
  memory: false
  sequence:
    - name: Join a group
      result: success
      if: group != duty
      set:
        group: duty
    - name: Serve
      selector:
        - if: group != workshop
          use: get_mended
        - use: fall_back
        - use: shoot
        - name: Search alone
          if: group == searchers
          use: comb
        - name: Besiege
          about: Left alone, a soldier beside a building does not always fire at it.
          let:
            building: quarry
          if: group == assault and quarry != "" and away(target) < CLOSE_TO_CORE and danger == 0
          say: Shelling {building}
          command: attack
          with: {target: building}
          until: done or quarry != building
        - name: Follow the commander
          say: "Orders: {stance}"
          use: march

subtrees:
  comb:
    pick: lead in leads
    where: free(lead.id)
    best: -away(lead)
    then:
      while: group == searchers
      claim: lead.id
      timeout: 60
      say: Searching {lead.id}
      command: advance
      with: {x: lead.x, y: lead.y}
      until: done
