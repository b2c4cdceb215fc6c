about: The champion trees against a stock AI in the real Warzone 2100, which must be installed.
extends: warzone.yaml
settings:
  bases: 1
sides:
  trees:
    roles:
      truck: ../champion.yaml
      factory: ../champion/factory.yaml
      lab: ../champion/lab.yaml
      commander: ../champion/commander.yaml
      soldier: ../champion/soldier.yaml
