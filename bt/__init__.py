"""Strategy-game AI as YAML behaviour trees that can say what they are doing, and why."""

import lazy_loader

# The names are listed in __init__.pyi, and imported on first use so that `bt --help` stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
