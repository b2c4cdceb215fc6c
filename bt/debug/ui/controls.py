"""What each key does."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from textual import on
from textual.widget import Widget
from textual.widgets import Input
from textual.worker import Worker

from bt.debug.breakpoints import Breakpoint, OnExpression, OnNode
from bt.debug.player import TimeSlicer
from bt.debug.smells import Limits, Smell, sniff, worst_first
from bt.debug.ui.dialogs import ChoiceDialog, Prompt, TextDialog
from bt.debug.ui.keys import KEYS, help_page
from bt.debug.ui.layout import Layout
from bt.debug.ui.panes import TimeBar
from bt.errors import Error
from bt.explain.report import report
from bt.replay.survey import Survey
from bt.scenarios.capture import save_scenario
from bt.text import counted, listing

_WATCH_SECONDS = 0.3
_SMELLS_SHOWN = 300


class Controls(Layout):
    BINDINGS = [*KEYS]
    _job: Worker[None] | None = None
    _sought_node = ""

    def on_mount(self) -> None:
        self.set_interval(_WATCH_SECONDS, self._watch)

    # Time

    def start(self, activity: str, job: Callable[[], Awaitable[str]]) -> None:
        """Run one of the player's coroutines, in place of whatever is running."""

        async def run() -> None:
            player = self.player
            try:
                news: object = await job()
            except (Error, OSError) as error:
                news = error
            if hit := player.hit:
                player.hit = None
                if isinstance(hit.breakpoint, OnNode):
                    self.outline.reveal(self.session.tick, hit.breakpoint.nodes(self.session.tick.definition))
            self._job, self.time_bar.activity = None, "paused"
            self.tell(news)
            self.draw()

        self.pause()
        self.tell("")
        self.time_bar.activity = activity
        self._job = self.run_worker(run)
        self.call_later(self.time_bar.draw)

    def pause(self) -> None:
        if self._job:
            self._job.cancel()
        self._job, self.time_bar.activity = None, "paused"

    def action_play(self) -> None:
        if self._job:
            self.pause()
            self.draw()
        else:
            self.start("playing", self.player.play)

    def go(self, moment: int) -> None:
        if moment <= self.session.timeline.moments[-1]:
            self.pause()
            self.session.go(moment)
            self.tell("")
            self.draw()
        else:
            self.start("seeking", partial(self.player.go, moment))

    def action_step(self, moments: int) -> None:
        self.go(self.session.moment + moments)

    def action_edge(self, which: int) -> None:
        self.go(self.session.timeline.moments[which])

    def action_next_change(self) -> None:
        self.start("seeking", self.player.next_change)

    def action_previous_change(self) -> None:
        self.start("seeking", self.player.previous_change)

    async def action_go_to(self) -> None:
        def accept(line: str) -> None:
            if not (line.isdecimal() and len(line) < 16):
                raise Error(f"write a whole number, such as {self.session.moment}")
            self.go(int(line))

        hint = "A live match is played that far." if self.player.live else ""
        await self.app.push_screen(Prompt(f"Go to {self.session.timeline.unit}", hint, accept))

    def action_speed(self, notches: int) -> None:
        self.player.change_speed(notches)
        self.time_bar.draw()

    @on(TimeBar.Sought)
    def _sought(self, event: TimeBar.Sought) -> None:
        self.go(event.moment)

    def _watch(self) -> None:
        if not any(worker.group == "watch" for worker in self.workers):
            self.run_worker(self._look_at_files(), group="watch")

    async def _look_at_files(self) -> None:
        live, recording = self.player.live, self.session.recording
        try:
            if not live:
                if not recording.finished:
                    recording.refresh()
                return
            broken, news = live.broken, await asyncio.to_thread(live.reload)
        except (Error, OSError) as error:
            self.tell(error)
            return
        if news.changed:
            losses = f"; {counted(len(news.lost), 'unit')} dropped something" if news.lost else ""
            self.tell(f"Reloaded {listing(news.changed)}, which plays from the match's next turn{losses}.")
        elif live.broken != broken or news.errors:
            self.tell("" if live.broken or not news.errors else Error("\n".join(news.errors)))

    # Units and nodes

    def action_search(self) -> None:
        self.minimize()
        self.search_box.display = True
        self.set_focus(self.search_box)

    @on(Input.Changed)
    def _searched(self, event: Input.Changed) -> None:
        self.unit_list.search = event.value
        self.unit_list.draw()

    @on(Input.Submitted)
    def _found(self) -> None:
        if self.unit_list.units:
            self.unit_list.choose(0)
            self.unit_list.focus()
            self.draw()

    def action_back(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.search_box.display:
            self.search_box.value, self.search_box.display = "", False
            self.tree_pane.focus()
        else:
            self.outline.follow()
            self.tell("")
        self.draw()

    def action_next_unit(self, rows: int) -> None:
        self.unit_list.action_move(rows)

    async def action_find_node(self) -> None:
        def accept(line: str) -> None:
            tick = self.session.tick
            found = tick.definition.find(line, partly=True)
            labels, shown = [*dict.fromkeys(node.label for node in found)], self.outline.selected(tick).label
            # The same words again go on to the next match.
            index = (labels.index(shown) + 1) % len(labels) if shown in labels and line == self._sought_node else 0
            self._sought_node = line
            self.outline.reveal(tick, [node for node in found if node.label == labels[index]])
            self.tell(f"Match {index + 1} of {len(labels)}; find it again for the next." if len(labels) > 1 else "")
            self.tree_pane.focus()
            self.draw()

        await self.app.push_screen(Prompt("Find a node", "Part of its name, or a line number.", accept))

    # Breakpoints

    def action_break_on_node(self, everyone: bool) -> None:
        tick = self.session.tick
        self._toggle(OnNode(tick.definition, self.outline.selected(tick), None if everyone else self.session.unit))

    async def action_break_on_expression(self, everyone: bool) -> None:
        tick, unit = self.session.tick, None if everyone else self.session.unit

        def accept(line: str) -> None:
            wanted = OnExpression(tick.definition, line, unit)
            self._toggle(wanted, " It is true now, so it must turn false first." if wanted.holds(tick) else "")

        hint = "As in an 'if'. Also: rejected, and 'Idle' in doing."
        await self.app.push_screen(
            Prompt(f"Break when this becomes true for {unit.name if unit else 'any unit'}", hint, accept)
        )

    def _toggle(self, wanted: Breakpoint, remark: str = "") -> None:
        self.tell(
            f"Will stop when {wanted}.{remark}" if self.player.breakpoints.toggle(wanted) else "Breakpoint removed."
        )
        self.draw()

    def action_remove_breakpoint(self) -> None:
        if known := self.player.breakpoints.all:
            self.app.push_screen(
                ChoiceDialog("Breakpoints", "removes", [*map(str, known)], lambda n: self._toggle(known[n]))
            )
        else:
            self.tell("There are no breakpoints; b and e set them.")

    # Other views

    def action_swap(self) -> None:
        self.minimize()
        if self.has_class("-narrow"):
            self.toggle_class("-values")
            wanted = self.has_class("-values")
        else:
            wanted = not self.blackboard_pane.has_focus
        self.set_focus(self.blackboard_pane if wanted else self.tree_pane)
        self.call_after_refresh(self.draw)

    def action_zoom(self) -> None:
        self._zoom(self.focused)

    def action_zoom_map(self) -> None:
        self._zoom(self.map if self.map.is_attached else None)

    def _zoom(self, pane: Widget | None) -> None:
        if self.maximized:
            self.minimize()
        elif pane:
            self.maximize(pane, container=False)

    def action_report(self) -> None:
        self.app.push_screen(TextDialog("Report", report(self.session.history, self.session.tick.number).__rich__()))

    def action_help(self) -> None:
        self.app.push_screen(TextDialog("Keys", help_page()))

    def action_scenario(self) -> None:
        self.tell(save_scenario(self.session.history, self.session.tick.number))

    def action_smells(self) -> None:
        self.start("seeking", self._offer_smells)

    async def _offer_smells(self) -> str:
        survey = Survey()
        steps = sniff([*self.session.recording.agents.values()], Limits(), survey)
        smells = worst_first([smell async for step in TimeSlicer().through(steps) for smell in step])[:_SMELLS_SHOWN]
        if not smells:
            return survey.caveat or "No unit has gone wrong, dithered, been rejected again and again, or been stuck."
        options = [f"{smell.agent} {smell.text}" for smell in smells]
        self.app.push_screen(ChoiceDialog("Smells", "opens", options, lambda index: self._open(smells[index])))
        return survey.caveat

    def _open(self, smell: Smell) -> None:
        self.session.select(self.session.recording.agents[smell.agent], smell.tick)
        self.outline.reveal(self.session.tick, self.session.tick.definition.find(smell.node))
        self.draw()
