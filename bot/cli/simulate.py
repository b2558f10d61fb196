"""`ringside simulate`: plays a match-up many times, and says who wins, how fast and who dies."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random

from bot.cli.files import read_file
from rules.autopilot.rehearsal import Rehearsal
from rules.clash import ready_made as clash_ready_made
from rules.clash.heroes import Hero
from rules.clash.sheets import read_hero
from rules.combat.battle_text import is_battle, read_battle
from rules.combat.battles import Battle
from rules.combat.decisions import Join
from rules.creatures import read_creatures
from rules.fights.analyst import STRENGTHS, Strength
from rules.fights.records import RECORD_FORMAT, setup_of, system_of
from rules.fights.simulation import MAX_ROUNDS, HostedContest, Simulation, Tally
from rules.mma.ready_made import READY_MADE
from rules.mma.setup import DEFAULT_ROUND_LIMIT, Entrant, HouseRules, written_setup
from rules.mma.sheet import Sheet
from rules.names import find_named, matching, name_key, unused_name
from rules.randomness import RandomDice
from rules.refusal import Refusal, placed, refusing_invalid
from rules.rulebooks.reader import read_rulebook
from rules.saved_files import Json, read_json_object, read_text
from rules.systems import ANALYSTS, SYSTEMS

MAX_FIGHTS = 1_000_000
_READY: dict[str, Sheet | Hero] = {
    **{fighter.name: fighter.sheet for fighter in READY_MADE},
    **{hero.name: hero for hero in clash_ready_made.READY_MADE},
}
_READY_NAMES = ", ".join(_READY)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "who",
        metavar="WHO",
        nargs="+",
        help="a battle file, then any files of its sheets, stat blocks or rulebook; or one fight "
        "record, whose set-up is used; or two fighters or two heroes, each a sheet file or a "
        f"ready-made one ({_READY_NAMES})",
    )
    parser.add_argument("-n", "--fights", type=int, default=1000, help="how many (default: 1000)")
    parser.add_argument(
        "--strength",
        choices=STRENGTHS,
        help="of both sides (default: champion, or veteran in a battle)",
    )
    parser.add_argument("--seed", type=int, help="makes the result repeatable")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def run(options: argparse.Namespace) -> int:
    if not 1 <= options.fights <= MAX_FIGHTS:
        raise Refusal(f"--fights must be from 1 to {MAX_FIGHTS:,}.")
    simulation = _simulation(options)
    tally = simulation.tally
    while tally.fights < options.fights:
        simulation.play(min(10, options.fights - tally.fights))
        _show_progress(f"{tally.fights:,} of {options.fights:,} fights")
    _show_progress("")
    print(json.dumps(_as_json(tally)) if options.json else _report(tally))
    return 0


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:40}\r", end="", file=sys.stderr, flush=True)


def _simulation(options: argparse.Namespace) -> Simulation:
    dice = RandomDice(Random(options.seed))

    def of(setup: Json, *, shuffle: bool) -> Simulation:
        system = system_of(setup, SYSTEMS)
        strength: Strength = options.strength or "champion"
        return Simulation(
            HostedContest(system, ANALYSTS[system.name], setup, strength, shuffle), dice
        )

    if battle := _battle(*map(Path, options.who)):
        with placed(options.who[0]):
            return Simulation(Rehearsal.of(battle, options.strength or "veteran"), dice)
    match options.who:
        case [_, _]:
            return of(_bout_between(options.who), shuffle=True)
        case [record] if Path(record).suffix or Path(record).exists():
            with placed(record):
                return of(setup_of(read_json_object(read_file(Path(record)))), shuffle=False)
    raise Refusal(
        "Give a battle file, one fight record, or two fighters: "
        f"sheet files, or any of {_READY_NAMES}."
    )


def _battle(first: Path, *others: Path) -> Battle | None:
    """Return the battle in the first file, if that is what it holds."""
    if first.suffix.lower() == ".json" or not first.is_file():
        return None
    with placed(str(first)):
        text = read_text(read_file(first))
    if not is_battle(text):
        return None
    book, sheets = None, []
    for path in sorted(others, key=lambda path: path.suffix.lower() != ".toml"):
        with placed(str(path)):
            if path.suffix.lower() == ".toml":
                book = read_rulebook(read_text(read_file(path)))
            else:
                creatures = read_creatures(read_file(path), path.stem, book).creatures
                sheets += [creature.sheet for creature in creatures if creature.has_sheet]
    with placed(str(first)):
        return read_battle(text, [Join(sheet.name, sheet=sheet) for sheet in sheets], book)


def _bout_between(pair: Sequence[str]) -> Json:
    (red, first), (blue, second) = map(_fighter, pair)
    blue = unused_name(blue, {name_key(red)})
    if isinstance(first, Hero) and isinstance(second, Hero):
        heroes = [
            hero.model_dump() | {"name": name, "side": name}
            for name, hero in ((red, first), (blue, second))
        ]
        scenery = list(clash_ready_made.SCENERY[0])
        return {"format": RECORD_FORMAT, "system": "clash", "fighters": heroes, "scenery": scenery}
    if isinstance(first, Hero) or isinstance(second, Hero):
        raise Refusal("A clash hero cannot meet an MMA fighter. Give two of one kind.")
    entrants = [Entrant.of(first, red, side=red), Entrant.of(second, blue, side=blue)]
    return written_setup("bout", entrants, HouseRules(round_limit=DEFAULT_ROUND_LIMIT))


def _fighter(typed: str) -> tuple[str, Sheet | Hero]:
    path = Path(typed)
    if not path.suffix:
        hint = f"Choose from {_READY_NAMES}, or give a .json sheet file."
        names = matching(typed, (each.name for each in READY_MADE)) or _READY
        name = find_named(typed, names, noun="ready-made fighter", hint=hint)
        return name, _READY[name]
    with placed(typed), refusing_invalid():
        written = read_json_object(read_file(path))
        if "traits" in written:
            hero = read_hero({key: written[key] for key in written.keys() - {"format", "sheet"}})
            return hero.name, hero
        called = written.get("name")
        return called if isinstance(called, str) else path.stem, Sheet.model_validate(written)


def _as_json(tally: Tally) -> Json:
    return {
        "fights": tally.fights,
        "wins": tally.wins,
        "draws": tally.draws,
        "unfinished": tally.unfinished,
        "median_rounds": tally.median_rounds,
        "mean_rounds": tally.mean_rounds,
        "fatal_fights": tally.fatal_fights,
        "deaths": dict(tally.deaths.most_common()),
    } | ({"falls": dict(tally.falls)} if tally.falls else {})


def _report(tally: Tally) -> str:
    rows = [(f"{side} wins", count) for side, count in tally.wins.items()]
    rows += [("Drawn", tally.draws)] if tally.draws else []
    if tally.unfinished:
        rows.append((f"Still going after {MAX_ROUNDS} rounds", tally.unfinished))
    rows += [("Someone dies", tally.fatal_fights)] if tally.can_kill else []
    rows += [(f"  {name}", count) for name, count in tally.deaths.most_common()]
    rows += [(f"{name} falls", count) for name, count in tally.falls.items()]
    width = max(len(label) for label, _ in rows)
    lines = [f"Fights: {tally.fights:,} (shares are good to ±{tally.margin_of_error:.1%})"]
    lines += [f"{label:{width}}  {tally.share(count):6.1%}" for label, count in rows]
    if tally.lengths:
        lines.append(
            f"Rounds: median {tally.median_rounds:g}, mean {tally.mean_rounds:.1f}, "
            f"longest {max(tally.lengths)}"
        )
    return "\n".join(lines)
