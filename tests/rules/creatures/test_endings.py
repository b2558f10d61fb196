"""The endings of conditions that a sheet cannot hold."""

import pytest

from tests.rules.creatures.blocks import newt

SAVE = "Goo. One creature must succeed on a DC 9 Dexterity saving throw or be restrained"


@pytest.mark.parametrize(
    ("words", "ending"),
    [
        (" until the goo is destroyed (AC 10; HP 5).", "until the goo is destroyed (AC 10; HP 5)"),
        (" for 2 weeks.", "for 2 weeks"),
        (" for 1 minute or until it is washed.", "until it is washed"),
        (". The goo lasts until it is washed off.", "until it is washed off"),
        (f". {'The target is pushed about. ' * 25}It ends if it rains.", "ends if it rains"),
    ],
)
def test_an_unread_ending_is_a_reminder_and_is_quoted(words, ending):
    creature = newt(SAVE + words)
    assert sum(ending in text for text in creature.sheet.reminders) == 1
    assert ending in creature.warnings[0]


@pytest.mark.parametrize(
    "words",
    [
        " for 1 minute.",
        " until the end of its next turn.",
        " for 1 minute. It can repeat the saving throw at the end of each of its turns, ending the "
        "effect on itself on a success.",
    ],
)
def test_an_ending_that_is_read_needs_neither(words):
    creature = newt(SAVE + words)
    assert (creature.sheet.reminders, creature.warnings) == ((), ())
