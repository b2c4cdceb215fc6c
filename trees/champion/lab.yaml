name: champion-lab
about: Half-tracks and income first, then whatever keeps a tank alive until it can be mended.
extends: ../rts/lab.yaml

constants:
  RESEARCH_ORDER:
    - R-Wpn-MG1Mk1
    - R-Vehicle-Prop-Halftracks
    - R-Struc-PowerModuleMk1
    - R-Wpn-MG-Damage01
    - R-Sys-MobileRepairTurret01
    - R-Wpn-MG-Damage02
    - R-Struc-Factory-Module
    - R-Wpn-Cannon1Mk1
    - R-Vehicle-Body05
    - R-Vehicle-Metals01
    - R-Sys-MobileRepairTurretHvy
    - R-Wpn-MG2Mk1
    - R-Wpn-Cannon-Damage01
    - R-Vehicle-Metals02
    - R-Wpn-MG3Mk1
    - R-Cyborg-Metals01
    - R-Wpn-Cannon-Damage02
    - R-Struc-Research-Upgrade02
    - R-Wpn-Cannon-Damage03
    - R-Wpn-MG-ROF01
    - R-Cyborg-Metals03
    - R-Wpn-Cannon-Accuracy01
    - R-Struc-Power-Upgrade01
    - R-Vehicle-Metals03
    - R-Wpn-Cannon5
    - R-Wpn-MG4
    - R-Wpn-MG-Damage05
    - R-Vehicle-Body11
    - R-Vehicle-Metals04
    - R-Struc-Power-Upgrade01c
    - R-Wpn-Cannon-Damage06
    - R-Wpn-Cannon-ROF03
    - R-Wpn-MG-Damage08
    - R-Struc-Research-Upgrade06
    - R-Vehicle-Metals06
    - R-Struc-Power-Upgrade03a
    - R-Wpn-Cannon-Damage09
    - R-Vehicle-Metals09

root:
  memory: true
  selector:
    - name: Research
      say: Researching {making if making != none else 'the next topic'}
      command: research
      with:
        topics: RESEARCH_ORDER
      until: done
    - name: Idle
      say: Nothing on the list is open
      wait: 3
