name: recharge
about: Takes over when the battery is low, and fails otherwise so that the robot's own work goes on.

constants:
  LOW: 30
  FULL: 90

inputs:
  battery: number from 0 to 100

commands:
  dock: {}

root:
  name: Recharge
  if: battery < LOW
  say: Charging, at {battery}%
  command: dock
  until: battery >= FULL
