name: guard
about: Walks between two posts, and chases a thief who comes close.

constants:
  SIGHT: 4
  POSTS: [0, 6]

inputs:
  thief_distance: number or none

commands:
  walk: {to: number}
  chase: {}

root:
  selector:
    - name: Chase
      if: thief_distance != none and thief_distance <= SIGHT
      say: Stop, thief!
      command: chase
      until: done
    - name: Patrol
      say: On patrol
      for_each: post in POSTS
      then:
        command: walk
        with: {to: post}
        until: done
