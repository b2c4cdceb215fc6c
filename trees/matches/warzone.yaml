about: The semperfi trees against a stock AI in the real Warzone 2100, which must be installed.
world: warzone
settings:
  map: Sk-HighGround
  opponent: nexus       # bonecrusher, cobra, nexus, nullbot or semperfi
  difficulty: medium    # easy, medium, hard or insane
  bases: 2              # 1: two trucks; 2: a base; 3: a base with defences
  position: 0
  minutes: 45           # of game time; after that, no winner
sides:
  trees:
    roles:
      truck: ../semperfi.yaml
      factory: ../rts/factory.yaml
      lab: ../rts/lab.yaml
      commander:
        tree: ../rts/commander.yaml
        constants: {WAVE_SIZE: 6, WAVE_GAP: 20, HOME_RADIUS: 25}    # the real maps are larger
      soldier: ../rts/soldier.yaml
  stock: {}
