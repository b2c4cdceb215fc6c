"""Builds a setup's world, after checking the settings against its constructor."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import msgspec

from bt.errors import Error
from bt.hints import suggest
from bt.matches.places import bad_value, entries, of_side, unknown_key
from bt.matches.setup import Setup
from bt.matches.world import World

WorldFactory = Callable[..., World]


def build_world(factory: WorldFactory, setup: Setup) -> World:
    arguments = world_arguments(factory, setup)
    try:
        return factory(**arguments)
    except ValueError as error:
        for name in re.findall(r"\w+", str(error)):  # the first setting that it names is the one that it is about
            if name in setup.settings:
                raise bad_value(setup, str(error), setup.settings[name], entries(setup, "settings", name)) from error
        raise Error(f"{setup.name}: {error}") from error


def world_arguments(factory: WorldFactory, setup: Setup) -> dict[str, Any]:
    check_roles(factory, setup)
    parameters = inspect.signature(factory, eval_str=True).parameters
    side_settings = {name: side.settings for name, side in setup.sides.items()}
    always = {"sides": list(setup.sides), "seed": setup.seed}
    on_request = {
        "roles": {name: list(side.roles) for name, side in setup.sides.items()},
        "side_settings": side_settings,
    }
    for side, own in side_settings.items() if "side_settings" not in parameters else ():
        for name, value in own.items():
            message = f"the world {setup.world} has no settings for single sides"
            raise bad_value(setup, message, value, of_side(setup, side, "settings", name))

    reserved = always.keys() | on_request.keys()
    known = [name for name, p in parameters.items() if name not in reserved and p.kind is not p.VAR_KEYWORD]
    for name in setup.settings:
        if name in reserved or not takes_setting(factory, name):
            at = entries(setup, "settings", name)
            raise unknown_key(setup, f"the world {setup.world} has no setting", name, known, at)
    for name in known:
        if name not in setup.settings and parameters[name].default is inspect.Parameter.empty:
            raise Error(f"{setup.name}: the world {setup.world} needs the setting '{name}'")

    arguments = setup.settings | {name: value for name, value in on_request.items() if name in parameters}
    for name in arguments.keys() & parameters.keys():
        if (annotation := parameters[name].annotation) is inspect.Parameter.empty:
            continue
        if name == "side_settings":
            arguments[name] = {side: _side_settings(setup, side, annotation) for side in side_settings}
            continue
        try:
            arguments[name] = msgspec.convert(value := arguments[name], annotation)
        except msgspec.ValidationError as error:
            message = f"the setting {name} cannot be {value!r}: {_cause(error, annotation)}"
            raise bad_value(setup, message, value, entries(setup, "settings", name)) from None
    return always | arguments


def takes_setting(factory: WorldFactory, name: str) -> bool:
    return any(p.name == name or p.kind is p.VAR_KEYWORD for p in inspect.signature(factory).parameters.values())


def _side_settings(setup: Setup, side: str, annotation: Any) -> Any:
    own = setup.sides[side].settings
    try:
        return msgspec.convert({side: own}, annotation)[side]
    except msgspec.ValidationError as error:
        cause = _cause(error, annotation)
        name = next((word for word in [*re.findall(r"`(\w+)", cause), *own] if word in own), "")
        message = f"side {side}: the settings cannot be {own!r}: {cause}"
        raise bad_value(setup, message, own.get(name), of_side(setup, side, "settings", name)) from None


def _cause(error: msgspec.ValidationError, annotation: Any) -> str:
    cause = str(error).replace("$[...].", "").replace(" - at `$[...]`", "")
    stray = re.search(r"(?:enum value '|unknown field `)([^'`]*)", cause)
    hint = suggest(stray[1], _words(msgspec.json.schema(annotation))) if stray else ""
    return f"{cause}; {hint}" if hint else cause


def _words(schema: Any) -> list[str]:
    """The choices and field names that a JSON Schema allows, at any depth."""
    if isinstance(schema, list):
        return [word for part in schema for word in _words(part)]
    if not isinstance(schema, dict):
        return []
    return [*map(str, schema.get("enum", ())), *schema.get("properties", ()), *_words(list(schema.values()))]


def check_roles(factory: WorldFactory, setup: Setup) -> None:
    """A misspelt role would leave its units standing idle without a word."""
    known = getattr(factory, "ROLES", None)
    for name, side in setup.sides.items():
        for role in side.roles:
            if known is not None and role not in known:
                at = of_side(setup, name, "roles", role)
                raise unknown_key(setup, f"side {name}: the world {setup.world} has no role", role, known, at)
