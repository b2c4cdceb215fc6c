"""What the real-time strategy worlds share, so that the same trees play them all.

Each turn a world takes a `Snapshot` of what one side may know and wraps it in a `Side`, which gives out
the actors' views and checks their commands. `trees/rts/vocabulary.yaml` declares the same things for trees.
"""
