name: war_weariness
about: Whether an empire has lost enough in a war to offer peace, and to accept it.
include: common.yaml
silence:
  unused my_enemies, their_enemies: The game reads them only in checks that can never fire.

constants:
  # The share that a leader will bear to lose.
  POPULATION_TOLERANCE: {erratic: 0.4, pacifist: 0.2, honorable: 0.4, ruthless: 0.6, aggressive: 0.4, xenophobic: 0.4}
  FACTORY_TOLERANCE:
    {militarist: 0.4, ecologist: 0.6, diplomat: 0.4, industrialist: 0.2, expansionist: 0.4, technologist: 0.4}
  FLEET_TOLERANCE:
    {militarist: 0.5, ecologist: 0.7, diplomat: 0.7, industrialist: 0.7, expansionist: 0.7, technologist: 0.7}
  TOTAL_STRAIN: 2

inputs:
  treaty: Treaty            # war or final_war
  in_ship_range: bool
  personality: Personality
  objective: Objective
  population_lost: number   # in this war, over the amount held when it began
  factories_lost: number
  fleet_lost: number
  my_enemies: int
  their_enemies: int

blackboard:
  weary: false

define:
  population_strain: population_lost / POPULATION_TOLERANCE[personality]
  factory_strain: factories_lost / FACTORY_TOLERANCE[objective]
  fleet_strain: fleet_lost / FLEET_TOLERANCE[objective]

root:
  use: war_weariness

subtrees:
  war_weariness:
    about: The game also has a tolerance for lost colonies, which never takes effect.
    selector:
      - name: Final war
        if: treaty == final_war
        say: This war is to the end
        use: fight_on
      - name: Out of range
        if: not in_ship_range
        say: Weary of an enemy that we cannot reach
        use: seek_peace
      - name: Too many dead
        if: population_strain >= 1
        say: Weary, with {round(population_lost * 100)}% of our people lost
        use: seek_peace
      - name: Too many factories lost
        if: factory_strain >= 1
        say: Weary, with {round(factories_lost * 100)}% of our factories lost
        use: seek_peace
      - name: Too many ships lost
        if: fleet_strain >= 1
        say: Weary, with {round(fleet_lost * 100)}% of our fleet lost
        use: seek_peace
      - name: Too much in all
        if: population_strain + factory_strain + fleet_strain > TOTAL_STRAIN
        say: Weary of losses on every front
        use: seek_peace
      - name: Bearable losses
        say: Fighting on
        use: fight_on

  seek_peace:
    set:
      weary: true

  fight_on:
    set:
      weary: false
