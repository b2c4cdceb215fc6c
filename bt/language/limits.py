"""The stated limits: far above real use, and low enough that nothing stalls."""

FILE_BYTES = 2_000_000
"""For all the files of one tree together."""
FILES = 100
YAML_VALUES = 150_000
"""Keys and values in one file, with aliases expanded."""
YAML_DEPTH = 150

NODES = 20_000
"""With subtrees expanded."""
NODE_DEPTH = 64

EXPRESSION_CHARACTERS = 2_000
EXPRESSION_DEPTH = 60
"""With defines unfolded, as are the two below."""
EXPRESSION_TERMS = 5_000
TREE_TERMS = 200_000
LOOP_DEPTH = 3
HOLES = 100
"""In one `say`."""
ITEMS_SAID = 1_000
"""Of a list or table in a hole; the rest are only counted."""

TYPE_DEPTH = 60
VALUE_DEPTH = 16
VALUE_SIZE = 1_000_000
"""Items in one list or table, nested ones included, or characters in one text."""
STEPS = 5_000_000
"""Items looped over in one tick."""
KEY_CHARACTERS = 10_000
"""Of a list that is a claim's key, written out."""
