"""The words that a sheet has for a fight, and the rulebook's keys that go with them."""

import re
import sys
from contextlib import contextmanager, suppress

import pytest

from rules.combat.decisions import Act, EndTurn, Join
from rules.combat.engine import decide
from rules.combat.odds import chance_to_land
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.action_text import describe_action
from rules.rulebooks.characters import made, stat_texts, value_of, worked_out
from rules.rulebooks.reader import read_rulebook
from rules.rulebooks.sheet import Action, Condition, Gives, Track, Trigger
from rules.rulebooks.sheet_text import read_sheets, write_sheet
from tests.rules.combat.arena import D20, Arena, d20_with

BOOK = d20_with("[conditions.Stony]\nAC = 2")
USE = {"X_uses": 1}


def read(text):
    """Return the sheet, having checked that it survives being written out."""
    [sheet] = read_sheets(f"# A\n{text}", BOOK)
    assert read_sheets(write_sheet(sheet), BOOK) == [sheet]
    return sheet


@pytest.mark.parametrize(
    ("words", "field", "value"),
    [
        ("bonus action", "budget", ("bonus action",)),
        ("Reaction", "budget", ("reaction",)),
        ("free", "budget", ()),
        ("2 actions", "budget", ("action", "action")),
        ("always hits", "always_hits", True),
        ("magical; silvered", "tags", ("magical", "silvered")),
        ("3 targets", "most_targets", 3),
        ("twice", "times", 2),
        ("recharge 5", "costs", USE),
        ("gives AC -2", "gives", Gives("AC -2")),
        ("gives Prone for 1d4 rounds", "gives", Gives("Prone", "1d4")),
        ("gives Prone for 1 minute or until saved", "gives", Gives("Prone", "10", "saved")),
        ("gives Prone for 1d4 minutes", "gives", Gives("Prone", "1d4", unit="minute")),
        ("gives Prone for an hour", "gives", Gives("Prone", "1", unit="hour")),
        ("gives Prone for 2 days", "gives", Gives("Prone", "2", unit="day")),
        ("gives Prone until the start of my next turn", "gives", Gives("Prone", "", "my start")),
        ("gives Prone until end of their next turn", "gives", Gives("Prone", "", "their end")),
        ("gives Prone until the end of this turn", "gives", Gives("Prone", "", "this turn")),
        ("on a hit: gives Grappled", "follow_up", Action("X", gives=Gives("Grappled"))),
        (
            "on a hit: CON save, DC 11, no half",
            "follow_up",
            Action("X", "save", {"save": "target.CON_save", "DC": "11", "half": "0"}),
        ),
        ("on a hit: gives Prone, magical", "tags", ("magical",)),
        ("when the fight starts", "trigger", Trigger("fight starts", aim="foes")),
        ("when the fight ends, at me", "trigger", Trigger("fight ends")),
        ("when a round starts, at my allies", "trigger", Trigger("round starts", aim="allies")),
        ("when a round ends, at everyone else", "trigger", Trigger("round ends", aim="everyone")),
        (
            "when my turn starts, even when down",
            "trigger",
            Trigger("turn starts", "", "foes", True),
        ),
        ("when my turn ends, if HP > 3", "trigger", Trigger("turn ends", "HP > 3", "foes")),
        ("when another’s turn ends", "trigger", Trigger("other turn ends", aim="other")),
        ("when I hit", "trigger", Trigger("hits", aim="other")),
        ("when I am about to be hit", "trigger", Trigger("is hit", aim="other")),
        ("when I am harmed, if this.harm", "trigger", Trigger("harmed", "this.harm", "other")),
        ("when I go down, at them", "trigger", Trigger("goes down", aim="other")),
        ("when an ally goes down", "trigger", Trigger("ally goes down", aim="foes")),
    ],
)
def test_each_word_of_an_action_is_read_and_survives_export(words, field, value):
    [action] = read(f"X: attack, bonus 2, {words}").actions
    assert (getattr(action, field), action.values) == (value, {"bonus": "2"})


@pytest.mark.parametrize(
    ("text", "track", "when"),
    [
        ("X: attack, recharge 5", Track(1, 1), "recharge 5"),
        ("X: attack, Recharge 4–6", Track(1, 1), "recharge 4"),
        ("X: attack, once per turn", Track(1, 1), "turn"),
        ("X: attack, 2 per fight", Track(2, 2), "fight"),
        ("X: attack, 3 per short rest", Track(3, 3), "short rest"),
        ("X_uses 1/3 per long rest\nX: attack, 3 per long rest", Track(1, 3), "long rest"),
        ("X uses 0/2 recharge 6\nX: attack, costs 2 X uses", Track(0, 2), "recharge 6"),
    ],
)
def test_limited_uses_are_a_track_that_says_when_it_refills(text, track, when):
    sheet = read(text)
    assert (sheet.tracks, sheet.refills) == ({"X_uses": track}, {"X_uses": when})


def test_routines_traits_and_timed_conditions_are_read_and_survive_export():
    sheet = read(
        "Routine: bite, 2 Claws\nBite: attack\nClaw: attack\nRoutine 2: Claw; Claw\n"
        "Has: stony\nConditions: paralysed for 3 rounds, Frightened 2\n"
        "Resists: slashing unless magical or silvered"
    )
    assert sheet.routines == (("Bite", "Claw", "Claw"), ("Claw", "Claw"))
    assert sheet.traits == ("Stony",)
    assert sheet.conditions == (Condition("Paralyzed", rounds=3), Condition("Frightened", 2))


def test_what_was_a_stat_or_an_action_before_these_words_still_is_one():
    sheet = read("action 3\nHas: 2\nRoutine: attack, bonus action")
    assert sheet.stats == {"action": "3", "Has": "2"}
    assert sheet.actions == (Action("Routine", "attack", {"bonus": "action"}),)


def test_actions_with_alike_names_do_not_share_their_uses():
    sheet = read("Zap!: attack, 2 per fight\nZap?: attack, recharge 5")
    [first], [second] = (action.costs for action in sheet.actions)
    assert (sheet.tracks[first], sheet.refills[first]) == (Track(2, 2), "fight")
    assert (sheet.tracks[second], sheet.refills[second]) == (Track(1, 1), "recharge 5")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("X: attack, magicl", "“magicl”. It takes"),
        ("X: attack, recharge 7", "“recharge 7” is not understood"),
        ("X: attack, 1 per week", "“per week” is not understood"),
        ("X: attack, 0 per fight", "the uses"),
        ("X: attack, 2 per fight, recharge 5", "uses come back in one way"),
        ("X: attack, 0 targets", "the targets"),
        ("X: attack, half", "does not take “half”"),
        ("X: DEX save, half, no half", "half is given twice"),
        ("X: attack; on a hit: it hurts", "Start what follows “on a hit:”"),
        ("X: attack; on a hit: gives Prone; on a hit: gives Blinded", "one follow-up"),
        ("X: attack; on a hit: CON save, DC NOPE", "NOPE"),
        ("X: gives Prone until dawn", "A condition can last until"),
        ("X: gives Prone for ever", "Say how long"),
        ("X: gives Prone for 0 rounds", "the rounds"),
        ("X: gives Prone for STR rounds", "A length is a number or dice"),
        ("X: gives Prone for 2 rounds until the end of this turn", "not both"),
        ("X: gives Prone until saved", "this one has none"),
        ("X: attack, if HP > 3", "say when"),
        ("X: attack, when I am hurt", "Did you mean when I am harmed?"),
        ("X: attack, when I hit, if this.mood", "mood"),
        ("X: attack, when I hit, when I am harmed", "one moment"),
        ("X: attack, when I hit, if HP > 3, if HP < 9", "one test"),
        ("X: attack, when I hit, twice", "happens once"),
        ("X: attack, when my turn starts, at them", "“at them”"),
        ("Routine: Jab, Jabb", "“Jabb” is not one of the actions. Did you mean Jab?"),
        ("Routine: 20 Jab, Jab", "of 20 actions each"),
        ("Has: Stoney", "no trait “Stoney”. Did you mean Stony?"),
    ],
)
def test_a_word_that_would_do_nothing_is_refused_by_line_and_name(line, said):
    with pytest.raises(Refusal, match=f"(?i)^Line 3: .*{re.escape(said)}"):
        read_sheets(f"# A\nJab: attack\n{line}", BOOK)


@pytest.mark.parametrize(
    ("extra", "said"),
    [
        ('[conditions.X]\nincludes = ["Pron"]', "conditions.X.includes: there is no condition"),
        ('[conditions.X]\nresist = ["fire"]', "Did you mean resists?"),
        (
            '[[triggers]]\nname = "T"\non = "noon"\ngives = "Prone"',
            f"triggers[{len(D20.triggers) + 1}].on",
        ),
        (
            '[[triggers]]\nname = "T"\non = "harmed"',
            f"triggers[{len(D20.triggers) + 1}]: say what it does",
        ),
        ('[[triggers]]\nname = "T"\non = "harmed"\nkind = "zap"', "“zap”"),
        ('[[triggers]]\nname = "T"\non = "harmed"\nkind = "heal"\nwith = { a = 1 }', "“a”"),
        ('[[triggers]]\nname = "T"\non = "harmed"\nkind = "heal"\nwhen = "this.x"', "no this.x"),
    ],
)
def test_a_faulty_condition_or_trigger_is_refused_by_key(extra, said):
    with pytest.raises(Refusal, match=re.escape(said)):
        d20_with(extra)


@pytest.mark.parametrize("turn", ["{}", "{ action = 0 }", "{ action = 11 }", "3"])
def test_a_turn_must_hold_a_few_things(turn):
    with pytest.raises(Refusal, match=r"^turn"):
        read_rulebook(re.sub(r"(?m)^turn = .*", f"turn = {turn}", D20.text))


@contextmanager
def at_most_calls(most):
    """Fail once the block has called this many functions, however fast the machine."""
    left = iter(range(most))

    def count(frame, event, argument):
        if event == "call" and next(left, None) is None:
            pytest.fail(f"More than {most:,} calls were made.")

    previous = sys.getprofile()
    sys.setprofile(count)
    try:
        yield
    finally:
        sys.setprofile(previous)


def join_and_attack(sheet, dice):
    arena = Arena()
    target = arena.player("Ada")
    decide(arena.fight, Join("Nest", sheet=sheet), dice)
    decide(arena.fight, EndTurn(), dice)
    actor = arena.fight.everyone[-1]
    act = Act(actor, arena.moves(actor, "X"), [target])
    chance_to_land(arena.fight, act, target)
    decide(arena.fight, act, dice)


@pytest.mark.parametrize("first", ["3", "d6"])
@pytest.mark.parametrize("last", ["HP = s6", "DEX = s6", "AC = s6"])
@pytest.mark.parametrize(
    "use",
    [
        lambda sheet, dice: made(D20, sheet, dice),
        lambda sheet, dice: value_of(D20, sheet, "s6", dice),
        lambda sheet, dice: stat_texts(D20, sheet),
        join_and_attack,
    ],
    ids=["made", "value", "notation", "fight"],
)
def test_a_sheet_of_nested_groups_is_answered_or_refused_with_little_work(use, last, first):
    nested = [f"s{n} = {{{', '.join([f's{n - 1}'] * 24)}}}kh2" for n in range(1, 7)]
    text = "\n".join([f"s0 = {first}", *nested, last, "X: attack, bonus s6, damage s6"])
    with at_most_calls(1_000_000), suppress(Refusal):
        use(read_sheets(text, D20, "Nest")[0], RandomDice.seeded(1))


def test_an_action_is_described_with_its_owners_numbers():
    sheet = read(
        "STR 18, Level 5\n"
        "X: attack, bonus STR_mod + 3, damage (Level / 2)d8 + STR_mod slashing + d4 fire; "
        "on a hit: DEX save, DC 8 + STR_mod, damage target.HP, gives Grappled (DC)"
    )
    assert describe_action(worked_out(BOOK, sheet.actions[0], sheet)) == (
        "attack, bonus 7, damage 2d8+4 slashing + 1d4 fire; "
        "on a hit: DEX save, DC 12, damage target.HP, gives Grappled (12)"
    )
