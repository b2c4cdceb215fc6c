"""Two ways to run a program's shapes: as py_trees Behaviours, or fused into one function."""
