"""The debugger's screen, in Textual."""

from bt.debug.ui.app import Debugger

__all__ = ["Debugger"]
