"""The battle autopilot's speed and strength: `python -m tests.bench.autopilot [PART [FIGHTS]]`.

The parts are `speed` (the default), `tuning`, `held-out`, `champion` and `tactics`. `speed` fails
if a veterans' fight costs over 4 times a novices', or if a turn's cost more than doubles from 22
combatants to 150.
"""

import sys
from statistics import fmean, median
from time import process_time

from rules.autopilot.champion import advise
from rules.autopilot.pilot import Pilot
from rules.autopilot.playing import Umpire
from rules.autopilot.rehearsal import Rehearsal
from rules.combat.battle_text import read_battle
from rules.combat.battles import staged
from rules.combat.decisions import EndTurn
from rules.combat.engine import decide
from rules.combat.fight import Fight
from rules.combat.state import Tracker
from rules.fights.simulation import MAX_ROUNDS
from rules.kit.playbook import BY_KEY
from rules.kit.tactics import Plan, Tactics
from rules.randomness import RandomDice
from tests.bench.battles import BATTLE
from tests.bench.match_ups import FIELD, GATE, HELD_OUT, SHEETS, TUNING, MatchUp

MOST_TIMES_A_NOVICE = 4
MOST_GROWTH = 2
QUARRY = (SHEETS.parent / "quarry.txt").read_text("utf-8")
_WARM_UPS, _REPEATS = 20, 7
_SECONDS = 0.15


def written(text):
    return lambda strength: Rehearsal.of(read_battle(text), strength)


def mirrored(*match_up):
    return lambda strength: MatchUp(*match_up).rehearsal(strength, strength)


def knights(count, orcs):
    text = BATTLE.format(side="Knights").replace("12 Orc", f"{orcs} Orc")
    return written(text.replace("4 Knight", f"{count} Knight"))


def crowded_quarry():
    line_up = """Wardens:
    Berit, Stig at Cutting; holds
    12 Ysolde, 12 Tam, 5 Rook, 5 Wren at Carts; holds
    Enemies:
    46 Digger, 6 Overseer at Spoil heap
    28 Lookout at Ledge
    28 Digger, 6 Overseer at Spoil heap; from round 3
    """
    return written(QUARRY[: QUARRY.index("Party:")] + line_up + QUARRY[QUARRY.index("\n#") :])


FIGHTS = {
    "knights and orcs": knights(4, 12),
    "the quarry": written(QUARRY),
    "the ford": written((SHEETS.parent / "ford.txt").read_text("utf-8")),
    "a way round": mirrored("old-school", "", "5 Footman, Slinger", GATE),
    "brigands": mirrored("cairn", "", "3 Brigand, Hexer"),
    "mages and priests": mirrored("d20", "", "2 Guard, Mage, Priest"),
}
SIZES = {
    "knights and orcs": (knights(6, 16), knights(41, 109)),
    "the quarry": (written(QUARRY), crowded_quarry()),
    "a field with casters": (
        mirrored("d20", "", "6 Guard, 3 Bowman, Mage, Priest", FIELD),
        mirrored("d20", "", "41 Guard, 20 Bowman, 7 Mage, 7 Priest", FIELD),
    ),
}


def costs(rehearsal, dice):
    """Return the seconds that a fight takes, and that a turn does."""
    start, fights, turns = process_time(), 0, 0
    while process_time() - start < _SECONDS:
        fight = rehearsal.begin(dice)
        umpire, fights = Umpire(fight.tracker), fights + 1
        for step in Pilot(fight, rehearsal.strength, advise).steps():
            turns += type(step) is EndTurn
            if decide(fight, step, dice) and umpire.is_over():
                break
            if fight.tracker.now.round > MAX_ROUNDS:
                break
    spent = process_time() - start
    return spent / fights, spent / turns


def compared(first, second, measure):
    """Return both costs and their ratio. They take turns, so a noisy machine slows both alike."""
    dice = RandomDice.seeded(1)
    for _ in range(_WARM_UPS):  # The odds are worked out once, and then remembered.
        costs(first, dice), costs(second, dice)
    runs = [(costs(first, dice)[measure], costs(second, dice)[measure]) for _ in range(_REPEATS)]
    return *map(median, zip(*runs, strict=True)), median(after / before for before, after in runs)


def speed():
    missed = False
    for name, make in FIGHTS.items():
        novice, veteran, ratio = compared(make("novice"), make("veteran"), 0)
        print(f"{name}: {novice * 1e3:.2f} ms a fight, veterans {veteran * 1e3:.2f}: ×{ratio:.1f}")
        missed |= ratio > MOST_TIMES_A_NOVICE
    for name, pair in SIZES.items():
        for strength in ("novice", "veteran"):
            few, many = (make(strength) for make in pair)
            sizes = [
                len(each.begin(RandomDice.seeded(0)).tracker.combatants) for each in (few, many)
            ]
            assert sizes == [22, 150], sizes
            small, large, ratio = compared(few, many, 1)
            print(
                f"{name}, {strength}s: {small * 1e6:.0f} µs a turn, {large * 1e6:.0f}: ×{ratio:.1f}"
            )
            missed |= ratio > MOST_GROWTH
    return missed


def strength(match_ups, name, fights):
    """Print the share of wins against novices."""
    shares = []
    for match_up in match_ups:
        wins, draws = match_up.shares(name, "novice", fights)
        shares += [wins] * (match_up.choice != "plain")
        print(
            f"{match_up.rulebook:<11}{match_up.choice:<12}{wins:6.1%} ({draws:.0%} drawn)", end=""
        )
        print(f"  {match_up.line_up}{', with zones' * bool(match_up.zones)}", flush=True)
    print(f"With choices: mean {fmean(shares):.1%}; {sum(each >= 0.7 for each in shares)}", end="")
    print(f" of {len(shares)} reach 70%. The margin of each is {0.98 / fights**0.5:.1%} at most.")


def tactics(fights):
    battle = read_battle(QUARRY)
    for key in ("", *BY_KEY):
        plans = Tactics({"Enemies": Plan(tactic_key=key)})
        fight = staged(battle, Fight(Tracker(), battle.book, plugins=[plans]))
        rehearsal, dice = Rehearsal(fight, fight.tracker.combatants), RandomDice.seeded(1)
        winners = [rehearsal.play(dice).winner for _ in range(fights)]
        wins, draws = winners.count("Enemies") / fights, winners.count(None) / fights
        print(f"{key or 'none':<12}{wins:6.1%} ({draws:.0%} drawn)", flush=True)


def main(part="speed", fights="0"):
    parts = {
        "speed": speed,
        "tuning": lambda: strength(TUNING, "veteran", int(fights) or 1000),
        "held-out": lambda: strength(HELD_OUT, "veteran", int(fights) or 2000),
        "champion": lambda: strength(HELD_OUT, "champion", int(fights) or 30),
        "tactics": lambda: tactics(int(fights) or 400),
    }
    return int(bool(parts[part]()))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
