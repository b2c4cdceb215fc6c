# What the ladders of Remnants of the Precursors have in common. docs/rotp.md describes them all.
# BC is the game's money. A name that ends in `pct` is a fraction: 0.25 is 25%.

constants:
  NO_ID: -1                 # an item's id is its position in its list, from 0

enums:
  Personality: [erratic, pacifist, honorable, ruthless, aggressive, xenophobic]
  Objective: [militarist, ecologist, diplomat, industrialist, expansionist, technologist]
  Treaty: [none, pact, alliance, peace, war, final_war, unity]      # peace is a timed truce
  Resources: [ultra_poor, poor, normal, rich, ultra_rich]
  Artifacts: [none, artifact, orion]

define:
  is_war(terms): terms in [Treaty.war, Treaty.final_war]
  is_rich(grade): grade in [Resources.rich, Resources.ultra_rich]
