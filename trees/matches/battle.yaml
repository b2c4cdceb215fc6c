about: Two fleets of two task forces each fight for each other's planet. Only blue has a political leader on board.
world: battle
ticks: 600
sides:
  blue:
    like: red
    roles:
      leader: ../battle/leader.yaml
  red:
    roles:
      admiral: ../battle/admiral.yaml
      commodore: ../battle/commodore.yaml
      captain: ../battle/captain.yaml
      fighter: ../battle/fighter.yaml
      missile: ../battle/missile.yaml
