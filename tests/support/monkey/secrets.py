"""Marked secrets: how the GM plants them, and the only ways in which one may be given out."""

import re
from dataclasses import dataclass, replace
from itertools import cycle

from tests.support.table import labels_of

# Every mark starts with this, so a look-up that ignored the viewer would find one by it.
GUESS = "Umbr"

# Numbers are far apart, so that no wound turns one into another.
_MARK = re.compile(rf"{GUESS}\d+x|(?<![\w,.])\d{{3}},?437(?!\w|,\d)", re.IGNORECASE)
_NUMBERS = range(100_437, 1_000_000, 1000)
_FOE = re.compile(r"(?:^Target: |▶️ `.*?` \*\*)Wight (\d{3})\b", re.MULTILINE)

# A GM who does one of these to a secret of these kinds means the table to have it.
# `/command option` counts only if that option was given and is not False.
_DISCLOSURES = {
    "/initiative reveal": {"combatant", "creature"},
    "initiative.hide": {"combatant", "creature"},
    "initiative.hide_hp": {"hit points", "creature"},
    "/initiative edit hide_hp": {"hit points", "creature"},
    "/npc add": {"creature"},
    "npc.add": {"creature"},
    "/initiative add": {"creature"},
    "/npc roll public": {"creature"},
    "/encounter start announce": {"table"},
    "encounter.reveal": {"timer", "table"},
    "/table share": {"table"},
    "encounter.who_given": {"timer", "table", "creature"},
    "screen.arrivals": {"creature"},
    "table.reveal": {"table"},
    "/cooker replace": {"table"},
    "mystery.draft.accept": {"table"},
    "mystery.draft.reworded": {"table"},
    "/battle start": {"battle"},
    "battle.start": {"battle", "creature"},
    "battle.start_for_card": {"battle"},
    "initiative.reveal_squad": {"combatant", "creature"},
    "roll.reveal": {"roll"},
    "/mystery reveal": {"clue"},
    "mystery.pick_to_reveal": {"clue"},
    "mystery.pick_clue": {"clue"},
    "mystery.set_found": {"clue"},
}


@dataclass(frozen=True)
class Secret:
    kind: str
    game_ids: tuple[int, ...]
    """Where it was planted, and wherever that game has been imported."""
    planter_id: int


def marks_in(text):
    return {it.lower().replace(",", "") for it in _MARK.findall(text)}


def marks_behind_odds(text):
    """A chance on the board gives away the numbers of whoever is up, and of their target."""
    has_odds = re.search(r"^(?:Claw|Pike) \d+%$", text, re.MULTILINE)
    return [f"{it}437" for it in _FOE.findall(text)] if has_odds else []


def marks_of_creatures_in(text):
    """A GM can give a creature's numbers out by its name, and the board may show them later."""
    return {f"{it}437" for it in re.findall(r"(?:Lurker|Ogre) (\d{3})", text)}


def foe_with(mark):
    return f"Wight {mark[:3]}"


class Secrets:
    def __init__(self):
        self.kept = {}
        """By mark."""
        self.planted = 0
        self._numbers = cycle(_NUMBERS)

    def mark(self, kind, game_id, planter_id):
        self.planted += 1
        numeric = kind in ("hit points", "creature", "stat block")
        mark = str(next(self._numbers)) if numeric else f"{GUESS}{self.planted}x"
        self.kept[mark.lower()] = Secret(kind, (game_id,), planter_id)
        return mark

    def missing(self, game_id):
        present = {it.kind for it in self.kept.values() if game_id in it.game_ids}
        return [kind for kind in PLANTS if kind not in present]

    def copy(self, old_game_id, new_game_id):
        for mark, secret in self.kept.items():
            if old_game_id in secret.game_ids:
                self.kept[mark] = replace(secret, game_ids=(*secret.game_ids, new_game_id))

    def release(self, deed, options, marks):
        """Forget those of these marks that a GM has just given out on purpose."""
        ways = [deed, *(f"{deed} {name}" for name in options)]
        kinds = set().union(*(_DISCLOSURES.get(way, ()) for way in ways))
        for mark in marks:
            if mark in self.kept and self.kept[mark].kind in kinds:
                del self.kept[mark]


async def _timer(gm, mark):
    # A countdown is always given in its unit, so the unit is marked too.
    await gm.run("encounter start", name=f"{mark} timer", unit=mark)
    await gm.run("encounter start", name=f"{mark} clock", clock="real minutes")


async def _combatant(gm, mark):
    await gm.run("initiative add", name=f"{mark} wraith", speed=9, hp="20", hidden=True)
    await gm.run("initiative condition", name=f"{mark} wraith", condition=mark, rounds=2)


async def _hit_points(gm, mark):
    await gm.run("initiative add", name=f"Ogre {mark[:3]}", hp=mark, hide_hp=True)


async def _creature(gm, mark):
    # A shot or an action at it shows these numbers, unless it is known to be secret.
    await gm.run("game rulebook", name="percentile")
    form = await gm.run("character create", npc=True)
    sheet = f"Wounds {mark}, Toughness {mark}, Armour {mark}\nNotes: {mark}"
    await gm.fill(form, name=f"Lurker {mark[:3]}", sheet=sheet)
    await gm.run("gear give", item="suit", character=f"Lurker {mark[:3]}")


async def _roll(gm, mark):
    await gm.run("roll", dice=f"d20 # {mark}", visibility="private")


async def _table(gm, mark):
    file = (f"{mark} traitors.txt", f"{mark} bishop\n{mark} cook".encode())
    await gm.press(await gm.run("table import", file=file), "Save, hidden")


async def _solution(gm, mark):
    await gm.run("mystery new", title=f"Case {mark.removeprefix(GUESS)}", truth=mark)
    await gm.run("mystery lead", name="The mill", notes=mark, start=True)


async def _clue(gm, mark):
    await gm.run("mystery clue", lead="The mill", text=f"{mark} footprints", handout=mark)


async def _note(gm, mark):
    await gm.fill(await gm.press(await gm.run("recap"), "Add a note"), note=mark, readers=["gm"])


async def _battle(gm, mark):
    text = f"Party: Wren\nEnemies: {mark}\n# Wren\nHP 9, Wounds 9\n# {mark}\nHP 9, Wounds 9"
    preview = await gm.run("battle import", file=("plan.txt", text.encode()), name=f"{mark} raid")
    if "Save" in labels_of(preview):
        await gm.press(preview, "Save")


PLANTS = {
    "timer": _timer,
    "combatant": _combatant,
    "hit points": _hit_points,
    "creature": _creature,
    "roll": _roll,
    "table": _table,
    "solution": _solution,
    "clue": _clue,
    "note": _note,
    "battle": _battle,
}
