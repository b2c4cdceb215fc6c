"""The application."""

from pathlib import Path
from typing import Any

from textual.app import App
from textual.screen import Screen

from bt.debug.outline import Outline
from bt.debug.player import Player
from bt.debug.ui.controls import Controls
from bt.errors import Error


class Debugger(App[None]):
    CSS_PATH = Path(__file__).with_name("style.tcss")
    ENABLE_COMMAND_PALETTE = False
    ESCAPE_TO_MINIMIZE = False
    TITLE = "bt debug"

    def __init__(self, player: Player, outline: Outline | None = None) -> None:
        super().__init__()
        self.controls = Controls(player, outline or Outline())

    def get_default_screen(self) -> Screen[None]:
        return self.controls

    def on_ready(self) -> None:
        if self.controls.player.following:
            self.controls.action_play()

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        """A damaged recording or a full disk is news, not a crash."""
        try:
            return await super().run_action(*arguments, **options)
        except (Error, OSError) as error:
            self.controls.tell(error)
            return True
