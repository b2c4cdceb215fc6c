about: Roles that talk through team memory, against the base flavour.
extends: empire-duel.yaml
sides:
  blue: {like: council}
