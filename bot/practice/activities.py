"""The things to do on the first screen, each a script of real commands."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.practice.play import Play


@dataclass(frozen=True)
class Step:
    seat: str
    line: str
    in_gm_notes: bool = False
    files: Mapping[str, bytes] = field(default_factory=dict)
    press: tuple[str, ...] = ()
    """Then press whichever of these buttons the answer has."""


@dataclass(frozen=True)
class Activity:
    key: str
    icon: str
    title: str
    blurb: str
    shows: str
    """The command on its card."""
    seat: str
    tip: str
    """What to do first, in Markdown."""
    steps: tuple[Step, ...] = ()
    """Left out, the seat runs the command on the card."""
    beside: str = ""
    """The seat that sits alongside, on a wide screen."""


_CRYPT = b"""\
d6 Crypt
1-3 1d2+1 Skeletons climb out of the niches
4-5 1d2+1 Wolves follow your scent down the stairs
6 2 Ghouls look up from their meal
"""


def _prep(line: str) -> Step:
    return Step("GM", line, in_gm_notes=True)


ACTIVITIES = (
    Activity(
        "spar",
        "🥊",
        "Spar",
        "Fight the bot, one button a move.",
        "/fight spar",
        seat="Alice",
        tip="Now press a move. Each shows its chance.",
    ),
    Activity(
        "exhibition",
        "🍿",
        "Watch an exhibition",
        "Two NPCs fight, with the odds shown live.",
        "/fight exhibition",
        seat="Spectator",
        tip="Sit back: a move comes every few seconds.",
    ),
    Activity(
        "clash",
        "☯️",
        "Kung-fu clash",
        "Build momentum, then wreck the scenery.",
        "/clash spar",
        seat="Alice",
        tip="Now attack, or defend. **Coach** gives advice.",
    ),
    Activity(
        "dungeon",
        "🗝️",
        "Run a dungeon crawl",
        "Be the GM. Something is about to arrive.",
        "/encounter status",
        seat="GM",
        beside="Alice",
        tip="Press **Tick 1 turn** to see, in secret, what comes. Your prep is in **gm-notes**.",
        steps=(
            Step("GM", "/game link channel:#gm-notes gm_only:True"),
            _prep("/npc save name:Skeleton speed:9 hp:2d6+2 rolls:Sword: 1d20+3; Damage: 1d6+1"),
            _prep("/npc save name:Wolf speed:14 hp:2d8+2 rolls:Bite: 1d20+4; Damage: 2d4+2"),
            _prep("/npc save name:Ghoul speed:11 hp:4d8 rolls:Claws: 1d20+4; Damage: 2d4"),
            Step(
                "GM",
                "/table import file:crypt.txt",
                in_gm_notes=True,
                files={"crypt.txt": _CRYPT},
                press=("Save, hidden", "Replace, hidden"),
            ),
            _prep("/encounter start name:Wandering monsters rule:6 in 6 table:Crypt"),
            _prep("/encounter start name:The roof cracks clock:fight rounds rule:6 in 6"),
            Step("GM", "/supply add name:Torches die:d8"),
            Step("GM", "/initiative start"),
            Step("Alice", "/initiative join name:Mira speed:15 hp:18"),
            Step("Bob", "/initiative join name:Borin speed:8 hp:26"),
            Step("GM", "/encounter status"),
        ),
    ),
    Activity(
        "challenge",
        "🤝",
        "Challenge a friend",
        "Play both seats of a bout.",
        "/fight challenge opponent:@Bob",
        seat="Bob",
        beside="Alice",
        tip="Alice has challenged you. Press **Accept**, then take the seat of whoever is up.",
        steps=(Step("Alice", "/fight challenge opponent:@Bob"),),
    ),
)


async def begin(play: Play, activity: Activity) -> None:
    world = play.world
    for step in activity.steps or (Step(activity.seat, activity.shows),):
        seat, place = world.seat(step.seat), world.gm_notes if step.in_gm_notes else world.table
        answer = (await play.run(seat, place, step.line, step.files)).response
        if answer and step.press:
            controls = [it for row in answer.components for it in row["components"]]
            for button in [it for it in controls if it.get("label") in step.press][:1]:
                await play.use(seat, place, str(answer.id), button["custom_id"], ())
