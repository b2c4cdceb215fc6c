"""Python code in a tree: the functions, generators and py_trees Behaviours that `do` runs."""
