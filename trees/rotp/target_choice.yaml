name: target_choice
about: >
  What a stack shoots at: the enemy that most threatens the protected stack, whatever that enemy is worth.
  The protected stack is its ward, or itself if it has none.
include: common.yaml

constants:
  NEARNESS: 10              # a threat counts this much over its gap
  BOMBER_HARM: 0.05         # more than this to a colony, next turn, makes a bomber
  SCORE_SCALE: 10000
  LEAST_SCORE: 0.01
  NO_ROUTE: -1

types:
  Target:
    id: int
    hostile: bool
    in_stasis: bool
    can_teleport: bool
    max_move: int
    distance: int           # from it to the protected stack
    path_length: int        # our steps to a firing spot; 0 in range, or NO_ROUTE
    kill_pct: number        # the share of its units that we would kill,
    pop_kill_pct: number    # and of its population
    threat_pct: number      # the same, for it against the protected stack
    pop_threat_pct: number

inputs:
  can_change_target: bool
  current_target: int
  is_colony: bool           # the deciding stack is the planet
  guards_colony: bool       # the protected stack is a planet
  auto_resolve: bool        # the battle runs without pathfinding
  can_teleport: bool
  max_move: int from 1
  targets: list[Target]

blackboard:
  target: -1

define:
  gap(foe): 1 if foe.can_teleport else max(1, foe.distance - foe.max_move)
  harm(foe): max(foe.threat_pct, foe.pop_threat_pct)
  killable(foe): min(1, max(foe.kill_pct, foe.pop_kill_pct))
  must_travel: not (auto_resolve or is_colony)
  reachable(foe): not must_travel or foe.path_length != NO_ROUTE
  turns_to_reach(foe): max(1, ceil(foe.path_length / max_move)) if must_travel and not can_teleport else 1
  desire(foe, threat): max(SCORE_SCALE * threat * threat * killable(foe), LEAST_SCORE) / turns_to_reach(foe)

root:
  say: "{'No target' if target == NO_ID else 'Targeting stack ' + text(target)}"
  use: target_choice

subtrees:
  target_choice:
    selector:
      - name: Locked on
        if: not can_change_target
        set:
          target: current_target
      - name: Look for the greatest danger
        sequence:
          - name: Start afresh
            set:
              target: NO_ID
          - use: weigh_targets

  weigh_targets:
    about: The order of the list matters, because the first bomber makes the captain forget all before it.
    let:
      best_score: -1.0
      bomber_seen: false
    for_each: foe in targets
    then:
      name: Weigh a target
      if: foe.hostile and not foe.in_stasis
      let:
        threat: 0.0
      sequence:
        - name: Its threat
          selector:
            - name: A threat to ships
              if: not guards_colony
              set:
                threat: NEARNESS / gap(foe) * foe.threat_pct
            - name: The first bomber
              about: It misses the NEARNESS factor, so later bombers are favoured a hundredfold.
              if: not bomber_seen and gap(foe) == 1 and harm(foe) > BOMBER_HARM
              set:
                threat: harm(foe)
                bomber_seen: true
                target: NO_ID
                best_score: -1
            - name: Far off, with a bomber near
              if: bomber_seen and gap(foe) > 1
              set:
                threat: 0
            - name: A threat to the colony
              set:
                threat: NEARNESS / gap(foe) * harm(foe)
        - name: We can hurt it
          check: killable(foe) > 0
        - name: We can reach it
          check: reachable(foe)
        - name: The best so far
          if: desire(foe, threat) > best_score
          set:
            target: foe.id
            best_score: desire(foe, threat)
