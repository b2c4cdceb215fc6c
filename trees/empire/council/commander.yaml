name: council commander
about: Starts arming as soon as the general names a victim, before any war.
extends: ../commander.yaml
include: memory.yaml

define:
  arming: victim != None
