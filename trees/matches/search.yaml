about: A treasurer who searches, against the same tree taking its options in the order written.
extends: empire-duel.yaml
sides:
  blue: {like: search}
  red: {like: fixed_order}
