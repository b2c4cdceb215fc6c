about: A treasurer with wallets, against one who saves in a single pot.
extends: empire-duel.yaml
sides:
  blue: {like: wallets}
  red: {like: one_pot}
