name: spy_security
about: The spymaster's paranoia, as ticks of internal security.
include: common.yaml

constants:
  PER_WAR: 3
  PER_STRANGER: 2           # a rival with no treaty
  LEAST_SECURITY: 1
  XENOPHOBIA: 2
  MOST_SECURITY: 10

types:
  Rival: {contact: bool, in_economic_range: bool, treaty: Treaty}

inputs:
  personality: Personality
  rivals: list[Rival]

blackboard:
  security: 0

define:
  neighbours: "[rival for rival in rivals if rival.contact and rival.in_economic_range]"
  wars: count(is_war(rival.treaty) for rival in neighbours)
  strangers: count(rival.treaty == Treaty.none for rival in neighbours)

root:
  use: spy_security

subtrees:
  spy_security:
    say: Security at {security} of {MOST_SECURITY}
    ladder:
      - name: Count the dangers
        set:
          security: wars * PER_WAR + strangers * PER_STRANGER
      - name: Watch even friends
        if: security == 0 and len(neighbours) > 0
        set:
          security: LEAST_SECURITY
      - name: Xenophobia
        if: personality == xenophobic
        set:
          security: security * XENOPHOBIA
      - name: Cap
        set:
          security: min(security, MOST_SECURITY)
