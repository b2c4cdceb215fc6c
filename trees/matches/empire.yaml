about: Three empires, each run by the nine roles, in a small galaxy.
extends: empire-duel.yaml   # which has blue, red and the flavours
sides:
  green: {like: base}
