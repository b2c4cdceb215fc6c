"""The numbers of a battle. Distances are in tiles and times in turns."""

from typing import NamedTuple


class Kind(NamedTuple):
    symbol: str
    hull: float
    armour: float
    """Taken off every hit, so a light gun cannot harm a heavy ship."""
    speed: float
    sensors: float
    damage: float
    range: float
    cost: float
    siege: float = 0
    """How much of a planet's garrison it overcomes in a turn."""
    missiles: int = 0
    fighters: int = 0


KINDS = {
    "battleship": Kind("B", 360, 3, 0.6, 13, 10, 8, 400, siege=0.5, missiles=4),
    "carrier": Kind("V", 240, 2, 0.6, 13, 4, 6, 300, siege=0.2, fighters=3),
    "transport": Kind("T", 200, 1, 0.6, 11, 0, 0, 150, siege=4),
    "cruiser": Kind("C", 200, 2, 0.9, 13, 6, 7, 200, siege=0.3, missiles=2),
    "destroyer": Kind("d", 120, 1, 1.2, 13, 5, 6, 100, siege=0.2),
    "frigate": Kind("f", 70, 0, 1.5, 18, 3, 5, 50, siege=0.1),
    "fighter": Kind("^", 8, 0, 2.5, 14, 3, 3, 10),
    "missile": Kind("-", 2, 0, 3, 16, 24, 3, 5),
}
CRAFT = ("fighter", "missile")
CORES = (("battleship", "battleship", "carrier", "cruiser"), ("transport", "transport", "battleship", "cruiser"))
"""The heavy ships of a side's task forces, by turns."""

WIDTH, LANE = 96, 26
"""The field is one lane high for each task force of a side."""
MOST_FORCES, MOST_IN_A_RING = 50, 24
PLANET_INSET, START_INSET = 5, 18
ORBIT, HOME_RANGE = 5, 20
GARRISON = 100
MISSILE_FUEL = 10
WARD_DISTANCE = 2.5
"""A ship that keeps station this close to another is guarding it."""
SHIPS_TRACKED, CRAFT_TRACKED = 8, 2
"""A unit sees only its nearest few, which keeps the cost of its tick the same in any size of fleet."""
GREEN_AIM, VETERAN_AIM = 0.55, 0.9
HARM = {
    attacker: {victim: max(0, KINDS[attacker].damage - KINDS[victim].armour) for victim in KINDS} for attacker in KINDS
}
"""What one hit takes off the hull."""
