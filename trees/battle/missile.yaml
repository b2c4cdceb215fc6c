name: missile
about: Flies at its captain's target at once, and finds another if it has none.
include: craft.yaml

root:
  selector:
    - use: strike
      with: {delay: 0}
    - name: Drift
      say: Drifting, with nothing to hit
      check: true
