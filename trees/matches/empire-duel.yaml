about: Two empires, each run by the nine roles. It holds the flavours that the other empire matches use.
world: empire
ticks: 1000
flavours:
  base:
    roles:                  # in the order in which they decide
      scientist: ../empire/scientist.yaml
      designer: ../empire/designer.yaml
      general: ../empire/general.yaml
      commander: ../empire/commander.yaml
      treasurer: ../empire/treasurer.yaml
      spymaster: ../empire/spymaster.yaml
      governor: ../empire/governor.yaml
      captain: ../empire/captain.yaml
      diplomat: ../empire/diplomat.yaml
  council:                  # its roles talk through team memory
    like: base
    roles:
      scientist: ../empire/council/scientist.yaml
      general: ../empire/council/general.yaml
      commander: ../empire/council/commander.yaml
      treasurer: ../empire/council/treasurer.yaml
      diplomat: ../empire/council/diplomat.yaml
  wallets:
    like: base
    roles: {treasurer: ../wallets.yaml}
  impulse:
    like: base
    roles: {treasurer: ../empire/spending/impulse.yaml}
  one_pot:
    like: base
    roles: {treasurer: ../empire/spending/one_pot.yaml}
  search:
    like: base
    roles: {governor: ../search.yaml}
  fixed_order:
    like: search
    constants: {BUDGET: 0}
sides:
  blue: {like: base}
  red: {like: base}
