"""Battles with the same sheets on both sides, for measuring one strength against another.

The veteran's weights are tuned on `TUNING` alone. `HELD_OUT` has other sheets and other maps.
"""

from pathlib import Path
from typing import NamedTuple

from rules.autopilot.rehearsal import Rehearsal
from rules.combat.battle_text import read_battle
from rules.randomness import RandomDice

SHEETS = Path(__file__).parents[1] / "inputs" / "battles" / "sheets"
GATE = "West - Gate (narrow 1) - East\nWest - Path - East"
FIELD = "West - Wall (cover) - Middle - Hedge (cover) - East"
CAUSEWAY = "West - Dyke - Causeway (narrow 2) - Strand - East\nDyke - Marsh - Fen - Strand"
DOOR = "West - Door (narrow 2) - East"
ROAD = "West - Middle - East"
BRIDGE = "West - Bridge (narrow 2) - East\nWest - Reeds - Shallows - East"
TUNNELS = "West - Crawl (narrow 1) - East\nWest - Drain (narrow 1) - East\nWest - Cave - East"
KNOLLS = "West - Near knoll (high) - Dell - Far knoll (high) - East"


class MatchUp(NamedTuple):
    rulebook: str
    choice: str
    """What there is to decide, or "plain" if that is only whom to hit."""
    line_up: str
    zones: str = ""

    def rehearsal(self, red, blue):
        """Red is first in the line-up, and so wins ties in the order."""
        west, east = (" at West", " at East") if self.zones else ("", "")
        text = (
            f"Rulebook: {self.rulebook}\nOrder: speed\nZones:\n{self.zones}\n"
            f"Red: {self.line_up}{west}; plays {red}\nBlue: {self.line_up}{east}; plays {blue}\n"
        )
        sheets = (SHEETS / f"{self.rulebook}.txt").read_text("utf-8")
        return Rehearsal.of(read_battle(text + sheets))

    def shares(self, strength, rival, fights, seed=1):
        """Return the shares that `strength` wins and draws, going first in half of the fights."""
        dice, wins, draws = RandomDice.seeded(seed), 0, 0
        for side, pair in (("Red", (strength, rival)), ("Blue", (rival, strength))):
            rehearsal = self.rehearsal(*pair)
            winners = [rehearsal.play(dice).winner for _ in range(fights // 2)]
            wins, draws = wins + winners.count(side), draws + winners.count(None)
        return wins / fights, draws / fights


TUNING = (
    MatchUp("d20", "caster", "2 Guard, Mage"),
    MatchUp("d20", "caster", "2 Guard, Enchanter, Priest"),
    MatchUp("d20", "caster", "2 Guard, Mage, Bowman", ROAD),
    MatchUp("d20", "healer", "2 Guard, Priest"),
    MatchUp("d20", "healer", "Champion, Medic"),
    MatchUp("d20", "resistances", "3 Cinderling"),
    MatchUp("d20", "resistances", "2 Bonewalker, Guard"),
    MatchUp("d20", "way round", "5 Guard", GATE),
    MatchUp("d20", "way round", "4 Guard, 2 Bowman", GATE),
    MatchUp("d20", "plain", "4 Guard"),
    MatchUp("d20", "plain", "3 Guard", ROAD),
    MatchUp("d20", "plain", "2 Guard, 2 Bowman", FIELD),
    MatchUp("d20", "plain", "Champion, 3 Guard, Bowman"),
    MatchUp("old-school", "caster", "3 Footman, Conjurer"),
    MatchUp("old-school", "healer", "2 Footman, Friar"),
    MatchUp("old-school", "healer", "Captain, Friar"),
    MatchUp("old-school", "resistances", "2 Werebeast, Footman"),
    MatchUp("old-school", "way round", "5 Footman", GATE),
    MatchUp("old-school", "plain", "4 Footman"),
    MatchUp("old-school", "plain", "2 Footman, 2 Slinger", FIELD),
    MatchUp("percentile", "caster", "3 Soldier, Wizard"),
    MatchUp("percentile", "healer", "2 Soldier, Surgeon"),
    MatchUp("percentile", "resistances", "3 Daemon"),
    MatchUp("percentile", "way round", "5 Soldier", GATE),
    MatchUp("percentile", "way round", "4 Soldier, 2 Hunter", GATE),
    MatchUp("percentile", "plain", "Ogre, 3 Soldier"),
    MatchUp("percentile", "plain", "3 Soldier", ROAD),
    MatchUp("percentile", "plain", "2 Soldier, 2 Hunter", FIELD),
    MatchUp("cairn", "caster", "3 Brigand, Hexer"),
    MatchUp("cairn", "healer", "2 Brigand, Herbalist"),
    MatchUp("cairn", "resistances", "3 Wisp"),
    MatchUp("cairn", "way round", "5 Brigand", GATE),
    MatchUp("cairn", "plain", "4 Brigand"),
    MatchUp("cairn", "plain", "2 Brigand, 2 Poacher", FIELD),
    MatchUp("2d6", "caster", "3 Raider, Witch"),
    MatchUp("2d6", "healer", "2 Raider, Shaman"),
    MatchUp("2d6", "resistances", "3 Shade"),
    MatchUp("2d6", "way round", "5 Raider", GATE),
    MatchUp("2d6", "plain", "4 Raider"),
    MatchUp("d20", "way round", "5 Guard, Bowman", GATE),
    MatchUp("old-school", "way round", "5 Footman, Slinger", GATE),
    MatchUp("percentile", "way round", "5 Soldier, Hunter", GATE),
    MatchUp("d20", "way round", "7 Guard", CAUSEWAY),
    MatchUp("percentile", "way round", "7 Soldier", CAUSEWAY),
    MatchUp("cairn", "way round", "7 Brigand", CAUSEWAY),
    MatchUp("d20", "plain", "3 Guard, Bowman", DOOR),
    MatchUp("percentile", "plain", "3 Soldier, Hunter", DOOR),
    MatchUp("d20", "plain", "3 Bowman", FIELD),
    MatchUp("percentile", "plain", "3 Hunter", ROAD),
)
HELD_OUT = (
    MatchUp("d20", "caster", "3 Marine, Stormcaller"),
    MatchUp("d20", "caster", "2 Marine, Stormcaller, Chaplain", KNOLLS),
    MatchUp("d20", "healer", "3 Marine, Chaplain"),
    MatchUp("d20", "resistances", "2 Rime knight, 2 Marine"),
    MatchUp("d20", "way round", "6 Marine", TUNNELS),
    MatchUp("d20", "way round", "6 Marine, Arbalester", BRIDGE),
    MatchUp("d20", "plain", "3 Marine, 2 Arbalester", KNOLLS),
    MatchUp("old-school", "caster", "4 Pikeman, Warlock"),
    MatchUp("old-school", "healer", "3 Pikeman, Abbess"),
    MatchUp("old-school", "resistances", "3 Barrow guard"),
    MatchUp("old-school", "way round", "6 Pikeman", TUNNELS),
    MatchUp("old-school", "way round", "6 Pikeman, Longbowman", BRIDGE),
    MatchUp("old-school", "plain", "3 Pikeman, 2 Longbowman", KNOLLS),
    MatchUp("percentile", "caster", "4 Pit fighter, Pyromancer"),
    MatchUp("percentile", "healer", "3 Pit fighter, Sister"),
    MatchUp("percentile", "resistances", "2 Wight, Pit fighter"),
    MatchUp("percentile", "way round", "6 Pit fighter", TUNNELS),
    MatchUp("percentile", "way round", "6 Pit fighter, Gunner", BRIDGE),
    MatchUp("percentile", "plain", "3 Pit fighter, 2 Gunner", KNOLLS),
    MatchUp("cairn", "caster", "4 Warden, Mire witch"),
    MatchUp("cairn", "healer", "3 Warden, Leech"),
    MatchUp("cairn", "resistances", "2 Root horror, Warden"),
    MatchUp("cairn", "way round", "6 Warden", TUNNELS),
    MatchUp("cairn", "way round", "6 Warden, Fowler", BRIDGE),
    MatchUp("cairn", "plain", "3 Warden, 2 Fowler", KNOLLS),
    MatchUp("2d6", "caster", "4 Reaver, Seer"),
    MatchUp("2d6", "healer", "3 Reaver, Bonesetter"),
    MatchUp("2d6", "resistances", "2 Golem, Reaver"),
    MatchUp("2d6", "way round", "6 Reaver", TUNNELS),
    MatchUp("2d6", "plain", "5 Reaver", KNOLLS),
)
