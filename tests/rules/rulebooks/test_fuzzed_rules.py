"""Random sheet words, library entries and keys are read and played, or else refused.

`FUZZ_ROUNDS` makes the run longer.
"""

import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from rules.combat import legal
from rules.combat.decisions import Act, Join
from rules.combat.engine import decide
from rules.combat.odds import chance_to_land
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.action_text import split_commas
from rules.rulebooks.characters import worked_out
from rules.rulebooks.reader import read_rulebook
from rules.rulebooks.sheet_text import read_sheets, write_sheet
from tests.rules.combat.arena import D20, Arena, d20_with
from tests.rules.rulebooks.test_rulebooks import mangled
from tests.rules.rulebooks.test_sheet_words import at_most_calls

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 200))
GAMES = [path.read_text("utf-8") for path in sorted(Path(__file__).parents[1].glob("*/games/*"))]
ENTRIES = [text for _, text in D20.library.values()]
LINES = [split_commas(line) for text in ENTRIES for line in text.splitlines() if ":" not in line]
WORDS = sorted({word for words in LINES for word in words[1:]})
VALUES = [
    *("0", "-1", "true", "[]", "{}", "[1, 2]", '""', '["Shaken"]', "{ on = 3 }", "1.5", '"miss"'),
    *('"d6!"', '"highest_die(pool)"', '"count_dice(damage, d6, 9)"', '"highest_possible(1 / d4)"'),
    *(
        '"(900)d100"',
        '"(d6)d6!kh1"',
        '"this.harm"',
        '"highest_possible(pool)"',
        '"dice_of(damage)"',
    ),
]


def play(book, text, random):
    arena, dice = Arena(book), RandomDice(random)
    [sheet] = read_sheets(text, book, "Ada")
    assert read_sheets(write_sheet(sheet), book) == [sheet]
    for name, options in (("Ada", {"owner_id": 1, "lasting": True}), ("Imp", {})):
        decide(arena.fight, Join(name, sheet=sheet, **options), dice)
    for _ in range(8):
        decision = random.choice(legal.legal(arena.fight)[:3])
        if isinstance(decision, Act):
            chance_to_land(arena.fight, decision, arena.fight.everyone[0])
            worked_out(book, decision.moves[0].action, sheet)
        with suppress(Refusal):
            decide(arena.fight, decision, dice)


def random_line(random):
    words = [*random.choice(LINES), *random.sample(WORDS, random.randint(0, 2))]
    line = ", ".join(word for word in words if word is words[0] or random.random() < 0.8)
    return mangled(random, line) if random.random() < 0.3 else line


def sheet_words(random):
    play(D20, f"HP 9, Level 5, Slots3 2/2\nCut: attack\nX: {random_line(random)}", random)


def library_entry(random):
    text = random.choice([mangled(random, random.choice(ENTRIES)), random_line(random)])
    book = d20_with(f"[library]\nX = '''{text} '''")
    taken = random.choice(["X", "X +2", f"X ({random.choice(WORDS)})"])
    play(book, f"HP 9, Level 5, Slots3 2/2\nHas: {taken}", random)


def keys(random):
    text = random.choice(GAMES)
    found = random.choice(list(re.finditer(r'(?<== )("[^"]*"|\w+|\[[^\]\n]*\])', text)))
    swapped = text[: found.start()] + random.choice(VALUES) + text[found.end() :]
    book = read_rulebook(random.choice([swapped, swapped, mangled(random, text)]))
    play(book, "\n".join(f"Use {n}: {kind}" for n, kind in enumerate(book.kinds)), random)


@pytest.mark.parametrize("attempt", [sheet_words, library_entry, keys])
def test_only_a_refusal_comes_out_and_with_little_work(attempt):
    results, rounds = Counter(), ROUNDS // (4 if attempt is library_entry else 1)
    for seed in range(rounds):
        try:
            with at_most_calls(3_000_000):
                attempt(Random(seed))
            results["played"] += 1
        except Refusal:
            results["refused"] += 1
    assert min(results["played"], results["refused"]) > rounds / 10
