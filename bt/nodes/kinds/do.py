import inspect
from typing import Any

from bt.actions.action import Action, async_hook, is_async
from bt.actions.runner import ActionNode, apply, halt, is_answered, resume, start
from bt.hints import suggest
from bt.language.definition import Field
from bt.language.reader import NodeReader
from bt.language.types import ANY
from bt.lowering.builder import Builder, Kind
from bt.lowering.shapes import Shape
from bt.nodes.kinds.command import table_for_game


class Do(Kind):
    """Runs an action that the game's programmer has written in Python and registered.

    ```yaml
    do: play_sound
    with: {volume: 0.5}
    ```
    """

    runs_actions = cleans_up = True
    fields = {
        "do": Field("text", "The action's name."),
        "with": Field("expressions", "Its arguments, fixed on entry."),
    }

    def read(self, node: NodeReader) -> None:
        name, vocabulary = node.text("do"), node.reading.vocabulary
        if vocabulary.checking and not vocabulary.actions:
            message, hint = f"unknown action '{name}', as no game has registered any", "give its file with --plugin"
            node.problems.warn("unknown-action", node.place("do"), message, hint)
        elif name not in vocabulary.actions and not vocabulary.trusting:
            hint = suggest(name, vocabulary.actions) or "the game registers actions; from the shell, with --plugin"
            node.problem("do", f"unknown action '{name}'", hint)
        target = vocabulary.actions.get(name)
        if part := "it" if is_async(target) else async_hook(target):
            message = f"the action '{name}' cannot be run: {part} is async, and a tick cannot wait for it"
            node.problem("do", message, "in Python, write a plain def; one that yields goes on at the next tick")
        given = [key.text for key, _ in node.entries("with")]
        self.action = Action(name, target, given)
        self.loses_work = inspect.isgeneratorfunction(target) or bool(self.action.makes_behaviours)
        parameters = dict.fromkeys(self.action.parameters, ANY)
        self.arguments = node.arguments(f"the action '{name}'", parameters, self.action.optional)

    def lower(self, b: Builder, children: list[Shape]) -> Shape:
        job = ActionNode(self.action, b.node, b.memory, b.shape_of)
        number, at = b.slot("job", resource=job), b.constant(job)
        b.at_start("$agent.clean_up_commands = len($issued)")
        b.at_start("$agent.writes = []")
        b.at_start(f"$inputs = {b.inputs}")
        b.at_start("if $agent.runner: $agent.runner.observe($view, $inputs, $now, $results)")

        def step(function: Any, *arguments: str) -> str:
            answer = f"$agent.ask({', '.join([b.constant(function), *arguments])})"
            return b.call(apply, "$agent", answer, at, "$issued", "$cancelled")

        begin = step(start, at, table_for_game(b, self.arguments), "$view", "$inputs", "$now", "$results")
        return b.leaf(
            start=f"r, {number} = {begin}",
            resume=f"r, _ = {step(resume, at, f'{number}')}",
            halt=step(halt, at, "held"),
            running=number,
            answered=f"$agent.ask({b.constant(is_answered)}, {number})",
        )
