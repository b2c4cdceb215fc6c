about: SemperFi against itself, from two trucks each, on a small seeded map.
world: skirmish
ticks: 1000
sides:
  blue:
    roles:
      truck: ../semperfi.yaml
      factory: ../rts/factory.yaml
      lab: ../rts/lab.yaml
      commander: ../rts/commander.yaml
      soldier: ../rts/soldier.yaml
  red:
    like: blue
