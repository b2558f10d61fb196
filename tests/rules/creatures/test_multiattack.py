import pytest

from tests.rules.creatures.blocks import attack, described, newt, sample_sheet

PARTIAL = "part of its Multiattack is left to the GM, and is in its notes"
ENTRIES = (
    attack("Beak"),
    attack("Hoof"),
    attack("Sling", reach="Ranged Weapon"),
    attack("Gnaw", target="one prone creature"),
    "Spit (Recharge 6). One foe must succeed on a DC 9 Dexterity save or take 1d4 acid damage.",
    "Leer. One creature must succeed on a DC 9 Wisdom save or be frightened for 1 round. One that "
    "saves is immune to the leer for a day.",
    "Hum. The newt hums.",
)


def read(words):
    creature = newt(f"Multiattack. {words}", *ENTRIES, above="Heads. The newt has three heads.")
    routines = "; ".join(" ".join(routine) for routine in creature.sheet.routines)
    return routines, creature.warnings


def test_the_sample():
    sheet = sample_sheet("routine-5e.txt")
    assert sheet.routines == (("Beak", "Hook", "Hook"),)
    assert [action.times for action in sheet.actions] == [1, 1]


@pytest.mark.parametrize(
    ("words", "routines"),
    [
        ("It makes one Beak attack and two Hoof attacks.", "Beak Hoof Hoof"),
        ("It makes 2 attacks with its hooves.", "Hoof Hoof"),
        ("The newt attacks twice with its beak.", "Beak Beak"),
        ("It makes two beak attacks or two sling attacks.", "Beak Beak; Sling Sling"),
        ("It makes two Beak or Sling attacks.", "Beak Beak; Sling Sling"),
        (
            "It makes two attacks, using Beak or Sling in any combination.",
            "Beak Beak; Sling Sling; Beak Sling",
        ),
        ("It makes two melee attacks.", "Beak Beak; Hoof Hoof; Beak Hoof"),
        ("It makes two melee attacks, each with a different weapon.", "Beak Hoof"),
        ("It makes two melee attacks, only one of which can be a beak.", "Hoof Hoof; Beak Hoof"),
        (
            "It makes two attacks: one with its beak and one with a hoof or two with its sling.",
            "Beak Hoof; Sling Sling",
        ),
        (
            "It makes two attacks: one with its beak and one with its hoof or one with its sling.",
            "Beak Hoof; Beak Sling",
        ),
        (
            "It makes two Hoof attacks. Alternatively, it uses Sling twice.",
            "Hoof Hoof; Sling Sling",
        ),
        ("It makes two Hoof attacks. It can replace one with Beak.", "Hoof Hoof; Hoof Beak"),
        (
            "It makes two Hoof attacks. It can use Sling in place of any attack.",
            "Hoof Hoof; Hoof Sling; Sling Sling",
        ),
        ("It uses Spit if it can. It then makes two Hoof attacks.", "Hoof Hoof Spit; Hoof Hoof"),
        (
            "It makes three Hoof attacks. It can replace one with Spit.",
            "Hoof Hoof Hoof; Hoof Hoof Spit",
        ),
        ("It makes as many beak attacks as it has heads.", "Beak Beak Beak"),
    ],
)
def test_a_multiattack_that_is_read_in_full(words, routines):
    assert read(words) == (routines, ())


@pytest.mark.parametrize(
    "words",
    [
        "It makes one Beak attack and one Hoof attack, or it can use its Leer.",
        "It makes one Beak attack and one Hoof attack. If both hit, it also makes a Sling attack.",
        "It makes one Beak attack and one Hoof attack, and one Sling attack if it is flying.",
        "It makes one Beak attack, one Hoof attack and one Gnaw attack.",
        "It makes one Beak attack, uses Hum, and makes one Hoof attack.",
    ],
)
def test_a_part_that_is_made_only_sometimes_is_left_out(words):
    assert read(words) == ("Beak Hoof", (PARTIAL,))


@pytest.mark.parametrize(
    "words",
    ["It makes 1d4 Beak attacks.", "It makes one Beak attack and two Fin attacks.", "It flails."],
)
def test_a_multiattack_that_is_not_understood(words):
    assert read(words) == ("", ("its Multiattack was not understood, and is in its notes",))


def test_a_routine_outlasts_its_limited_part():
    routines, _ = read("It makes two Hoof attacks and uses either Gnaw or Spit if available.")
    assert routines == "Hoof Hoof Spit; Hoof Hoof"


@pytest.mark.parametrize(
    ("whom", "limit"), [("Each creature within 10 feet", "fight"), ("One creature", "turn")]
)
def test_what_it_can_use_before_its_attacks_is_free(whom, limit):
    creature = newt(
        "Multiattack. It can use its Leer. It then makes two Hoof attacks.",
        attack("Hoof"),
        f"Leer. {whom} must succeed on a DC 9 Wisdom save or be frightened for 1 round. One that "
        "saves is immune to the leer for a day.",
    )
    assert described(creature.sheet)["Leer"].endswith(f"free, 1 per {limit}")
    assert (creature.sheet.routines, creature.warnings) == ((("Hoof", "Hoof"),), ())


def test_there_is_a_limit_to_the_routines():
    choice = "nine attacks, using Beak, Hoof or Sling in any combination"
    routines, warnings = read(f"It makes {' and '.join([choice] * 9)}.")
    assert routines.count(";") < 10
    assert "a routine is cut short at 20 attacks" in warnings
