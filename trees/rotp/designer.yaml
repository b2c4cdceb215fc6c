name: designer
about: >
  The ship designer's review of one role: keep the old design, replace it in its slot, or add the candidate in
  a free slot.
include: common.yaml

constants:
  GRACE: {destroyer: 20, fighter: 16, bomber: 12, colony: 8, scout: 1}    # turns from obsolete to scrapped
  CHEAP_FLEET: {destroyer: 1000, fighter: 100, bomber: 100}               # BC
  PACKED_SHARE: 0.1
  USEFUL_SPACE: 25          # for each step of hull size
  BAR_IN_PEACE: 1.5
  BAR_AT_WAR: 2             # higher, because an obsolete design gets no reinforcements
  DESTROYER_BAR: 2
  UNBUILT_DESTROYER_BAR: 1.1
  NO_SLOT: -1

enums:
  Role: [fighter, destroyer, bomber, colony, scout]
  Action: [keep, replace, add]

inputs:
  role: Role
  has_fastest_engine: bool  # from here to `built_count`, the old design
  free_space: number
  total_space: number
  hull_size: int from 0 to 3
  obsolete: bool
  remaining_life: int
  unit_cost: int
  ship_count: int
  built_count: int
  same_design: bool         # the candidate matches it
  old_damage: number        # a turn; a bomber's is against the best enemy planetary shield
  new_damage: number
  old_warp: int from 1
  new_warp: int from 1
  old_armor: int
  new_armor: int
  old_computer: int
  new_computer: int
  old_maneuver: int
  new_maneuver: int
  free_slot: int            # the lowest empty one, or NO_SLOT
  need_scouts: bool
  colony_ships_en_route: bool
  at_war: bool
  my_enemies: int

blackboard:
  action: keep
  obsolete_after: false
  life_after: 0

define:
  packed: free_space / total_space < PACKED_SHARE or free_space < (hull_size + 1) * USEFUL_SPACE
  expired: obsolete and remaining_life < 1
  damage_gain: new_damage / old_damage
  bar: BAR_AT_WAR if at_war else BAR_IN_PEACE
  destroyer_bar: UNBUILT_DESTROYER_BAR if built_count == 0 else DESTROYER_BAR
  whole_gain(old, new): (new + 1) // (old + 1)      # the game rounds down, so any downgrade gives 0
  bombing_gain: damage_gain * whole_gain(old_computer, new_computer) * whole_gain(old_maneuver, new_maneuver)

root:
  use: designer

subtrees:
  designer:
    sequence:
      - name: Start from the old design
        set:
          action: keep
          obsolete_after: obsolete
          life_after: remaining_life
      - name: By role
        selector:
          - name: Scout
            if: role == scout
            use: review_scout
          - name: Colony ship
            if: role == colony
            use: review_colony_ship
          - name: Warship
            use: review_warship

  review_warship:
    selector:
      - name: No room to improve
        if: has_fastest_engine and packed
        say: Keeping the {role}, which has no room for more
        set:
          life_after: remaining_life if role == fighter else remaining_life + 1
      - use: replace_if_expired
      - use: keep_if_same
      - name: Hardly any are flying
        if: unit_cost * ship_count <= CHEAP_FLEET[role]
        say: Replacing the {role}, with only {unit_cost * ship_count} BC of them in service
        use: replace_it
      - name: A worthwhile upgrade
        sequence:
          - use: upgrade_is_worthwhile
          - use: retire_it
          - use: find_a_slot
      - name: Too small a gain
        say: Keeping the {role}, since the new one is not enough of a gain
        check: true

  upgrade_is_worthwhile:
    selector:
      - name: The old one does no damage
        check: old_damage == 0
      - name: A better fighter
        if: role == fighter
        check: damage_gain * ((new_warp + 1) / old_warp) >= bar
      - name: A better destroyer
        if: role == destroyer
        check: damage_gain * (new_warp / old_warp) > destroyer_bar
      - name: A better bomber
        if: role == bomber
        check: new_warp > old_warp or new_armor > old_armor or bombing_gain >= bar

  find_a_slot:
    selector:
      - name: Scrap it in peacetime
        if: free_slot == NO_SLOT and my_enemies == 0
        say: Scrapping the old {role} to make room
        use: replace_it
      - name: Use a free slot
        about: The game never uses an empty slot 0, which also blocks the rung above.
        if: free_slot >= 1
        say: Adding a new {role} in slot {free_slot}
        set:
          action: add
      - name: Wait for a slot
        say: The new {role} must wait for a slot
        check: true

  review_colony_ship:
    selector:
      - use: replace_if_expired
      - use: keep_if_same
      - name: Let them land
        if: colony_ships_en_route
        say: Keeping the old colony ship while some are on their way
        use: retire_it
      - name: A new colony ship
        say: Replacing the colony ship
        sequence:
          - use: retire_it
          - use: replace_it

  review_scout:
    selector:
      - name: A faster scout
        if: need_scouts and not has_fastest_engine and not same_design
        say: Replacing the scout with a faster one
        use: replace_it
      - name: The scout will do
        say: Keeping the scout
        check: true

  replace_if_expired:
    name: Out of grace
    if: expired
    say: Replacing the obsolete {role} design
    use: replace_it

  keep_if_same:
    name: Nothing new
    say: Keeping the {role} design, which is up to date
    check: same_design

  retire_it:
    name: Retire the old design
    set:
      obsolete_after: true
      life_after: remaining_life if obsolete else GRACE[role]

  replace_it:
    set:
      action: replace
