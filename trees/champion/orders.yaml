# What the champion's commander tells the rest of the side, besides `target` and `post`.
team:
  stance: "gather"
  soft_share: 0.3           # how much of the enemy's army is cyborgs
  short_of_mechanics: false
  rear: {x: 0, y: 0}
  core: {x: 0, y: 0}        # where the army is thickest
