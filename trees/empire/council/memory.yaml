# What the roles of the council flavour tell each other.

team:
  victim: None              # the general: the rival that we mean to conquer
  victim_levels: {}         # the general: its tech, by field, as our spies last reported
  striking: false           # the general: we are strong enough, so attack
  winning: false            # the general: we are the stronger
  war_chest: 0              # the treasurer: the BC of warships that the savings would buy
