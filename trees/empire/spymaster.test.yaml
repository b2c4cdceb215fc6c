inputs:
  rivals: [{contact: true, in_economic_range: true, treaty: war}]
  contact: true
  extinct: false
  in_economic_range: true
  preparing_war: false
  warned: false
  hiding: false
  max_spies: 3
  active_spies: 0
  stealable: none
  can_sabotage: true
  base_targets: true
  factory_targets: true
  rebellion_targets: false
  treaty: war
  personality: ruthless
  objective: militarist
  their_personality: pacifist
  relations: -80

scenarios:
  - name: At war, it guards the home front and wrecks bases
    expect:
      commands:
        - direct_spies: {security: 3, ticks: 4, mission: sabotage, sabotage: bases}
