# yaml-language-server: $schema=tree.schema.json
name: miner
about: Digs gold and carries it home. The rungs are tried from the top, every tick.
include: miner_role.yaml  # what the game tells a miner, and lets it do

constants:
  FULL_LOAD: 3

root:
  selector:
    - name: Take shelter
      while: raid
      say: Hiding from the raid
      command: go_home
      until: not raid
    - name: Deliver
      if: load >= FULL_LOAD or (load > 0 and not any(mine.gold > 0 for mine in mines))
      say: Carrying {load} gold home
      command: go_home
      until: done
    - name: Dig
      pick: mine in mines
      where: mine.gold > 0
      lowest: mine.distance
      claim: mine.id  # one miner to a mine
      then:
        say: Digging at the {mine.id} mine
        command: dig
        with: {mine: mine.id}
        until: done
    - name: Rest
      say: No mine is free
      wait: 1
      repeat: forever  # until a higher rung can run
