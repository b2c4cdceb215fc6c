about: A governor who searches, against the same tree keeping to the ladder's fixed order.
extends: empire-duel.yaml
sides:
  blue: {like: search}
  red: {like: fixed_order}
