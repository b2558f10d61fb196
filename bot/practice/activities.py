"""The things to do on the first screen, each a script of real commands and a run of tips."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bot.practice.games import start_afresh
from bot.practice.play import Form, Play, controls_of
from bot.practice.tips import Scene, Tip, after, offering
from bot.practice.world import Room, World
from rules.refusal import Refusal

_PREP = {file.name: file.read_bytes() for file in Path(__file__).with_name("prep").glob("*.txt")}


@dataclass(frozen=True)
class ScriptLine:
    seat: str
    line: str
    """It may name any file in `prep`."""
    in_gm_notes: bool = False
    press: str = ""
    """The start of the label of a button to press in the answer."""
    form: Mapping[str, str] = field(default_factory=dict)
    """What to put in the form that the command opens."""


@dataclass(frozen=True)
class Activity:
    key: str
    icon: str
    title: str
    blurb: str
    shows: str
    """The command on its card."""
    seat: str
    tips: tuple[Tip, ...]
    script: tuple[ScriptLine, ...] = ()
    """Left out, the seat runs the command on the card."""
    beside: str = ""
    """The seat that sits alongside, on a wide screen."""
    room: str = ""
    """The channel in which it has a game to itself, which is new each time."""

    def room_in(self, world: World) -> Room:
        return world.rooms[self.room] if self.room else world.main_room


def _prep(line: str, press: str = "") -> ScriptLine:
    return ScriptLine("GM", line, in_gm_notes=True, press=press)


def _hero(seat: str, name: str, ready_made: str) -> ScriptLine:
    return ScriptLine(seat, "/character create", form={"name": name, "ready": ready_made})


def _is_recapped(scene: Scene) -> bool:
    return scene.has_fought and "/recap" in scene.done


_BOUT_OVER = Tip("It is over. **Things to do** has more to try.", offering("fight.export"))
_WON_OR_LOST = Tip("Only one side stands. Press **End fight**.", offering("initiative.ask_to_end"))
_CONFIRM_END = Tip("Press **End fight** again, to confirm it.", offering("initiative.end"))
_END_TURN = Tip("Press **Next** to end the turn.", lambda scene: scene.has_acted)
_OFFER = Tip("A rule offers a choice. Take it, or press **No**.", offering("offer.take"))

_PASS_TIPS = (
    Tip("You are Wren, and the rest play themselves. Press **Next: begin**."),
    Tip("Press **Sling**, or **Next** to wait for them.", lambda scene: scene.is_fighting),
    Tip("Press **Sabre** to strike. It shows your chance.", lambda scene: scene.is_foe_near),
    _END_TURN,
    Tip("Press **Play NPCs** to see how it goes on.", offering("initiative.play_npcs")),
    _OFFER,
    _WON_OR_LOST,
    _CONFIRM_END,
    Tip(
        "That is the battle. Read how it will be remembered.",
        lambda scene: scene.has_fought,
        "/recap",
    ),
    Tip("That is all. Start it again from **Things to do**.", _is_recapped),
)
_CRAWL_TIPS = (
    Tip("Only you see this screen. Press **+1 turn** as the party explores."),
    Tip("Something comes! Press **Forecast** to weigh it up.", offering("encounter.to_tracker")),
    Tip("Read the odds, then press **Hide** to get back to the card.", after("battle.forecast")),
    Tip(
        "Press **Reveal** on the card, to tell the table.",
        lambda scene: "battle.forecast" in scene.done and scene.newest_offers("encounter.reveal"),
    ),
    Tip("Press **Add to tracker** on the card.", after("encounter.reveal")),
    Tip("Press **Party** to bring in Mira and Borin.", offering("initiative.party")),
    Tip("Press **Next: begin**.", after("initiative.party")),
    Tip("Press a red attack. The GM may play any hero.", lambda scene: scene.is_fighting),
    Tip(
        "Pick an attack from **Act…**. The GM may play any hero.",
        offering("initiative.pick_action"),
    ),
    _END_TURN,
    Tip("Press **Play NPCs**, and the autopilot plays them.", offering("initiative.play_npcs")),
    _OFFER,
    _WON_OR_LOST,
    _CONFIRM_END,
    Tip(
        "Press **Experience and loot**, and submit the form.",
        lambda scene: scene.has_fought,
        fills={"loot": "6d10 gold, a silver ring to Mira"},
    ),
    Tip(
        "The crypt is clear, so stop its timer before resting.",
        after("screen.award_given"),
        "/encounter stop",
    ),
    Tip("Open your screen again.", after("/encounter stop"), "/screen"),
    Tip(
        "Press **Rest…**, and submit the form. Anyone who is still dying rolls death saves first.",
        lambda scene: "/encounter stop" in scene.done and scene.newest_offers("screen.rest"),
    ),
    Tip("Last, read what happened tonight.", after("screen.rest_given"), "/recap"),
    Tip("That is an evening. Take Alice's seat to see her side of it.", _is_recapped),
)

ACTIVITIES = (
    Activity(
        "spar",
        "🥊",
        "Spar",
        "Fight the bot, one button a move.",
        "/fight spar",
        seat="Alice",
        tips=(
            Tip("That ran `/fight spar`. Now press a move. Each shows its chance."),
            Tip("Keep going. **Coach** explains every move.", after("fight.move")),
            _BOUT_OVER,
        ),
    ),
    Activity(
        "pass",
        "🏔️",
        "Hold the pass",
        "Play one hero in a battle on a map.",
        "/battle import",
        seat="Alice",
        room="the-pass",
        tips=_PASS_TIPS,
        script=(
            _prep("/battle import file:pass.txt", press="Start, with NPCs"),
            # With no GM, the player may begin the fight and end it.
            ScriptLine("GM", "/game gm change:remove"),
            ScriptLine("Alice", "/initiative join name:Wren"),
        ),
    ),
    Activity(
        "dungeon",
        "🗝️",
        "Run a dungeon crawl",
        "Be the GM, from an encounter to the recap.",
        "/screen",
        seat="GM",
        beside="Alice",
        room="crawl",
        tips=_CRAWL_TIPS,
        script=(
            _prep("/game rulebook name:d20"),
            _prep("/npc import file:creatures.txt", press="Save all"),
            _prep("/table import file:crypt.txt", press="Save, hidden"),
            _prep("/encounter start name:Wandering monsters rule:6 in 6 table:Crypt"),
            _hero("Alice", "Mira", "Rogue 1"),
            _hero("Bob", "Borin", "Fighter 1"),
            ScriptLine("GM", "/screen"),
        ),
    ),
    Activity(
        "clash",
        "☯️",
        "Kung-fu clash",
        "Build momentum, then wreck the scenery.",
        "/clash spar",
        seat="Alice",
        tips=(
            Tip("That ran `/clash spar`. Now attack, or defend."),
            Tip("Keep going. **Coach** gives advice.", after("fight.move")),
            _BOUT_OVER,
        ),
    ),
    Activity(
        "exhibition",
        "🍿",
        "Watch an exhibition",
        "Two NPCs fight, with the odds shown live.",
        "/fight exhibition",
        seat="Spectator",
        tips=(Tip("Sit back: a move comes every few seconds."), _BOUT_OVER),
    ),
    Activity(
        "challenge",
        "🤝",
        "Challenge a friend",
        "Play both seats of a bout.",
        "/fight challenge opponent:@Bob",
        seat="Bob",
        beside="Alice",
        tips=(
            Tip("Alice has challenged Bob. Press **Accept** from his seat."),
            Tip("Take the seat of whoever is up, and press a move.", offering("fight.more")),
            _BOUT_OVER,
        ),
        script=(ScriptLine("Alice", "/fight challenge opponent:@Bob"),),
    ),
)


async def begin(play: Play, activity: Activity) -> None:
    room = activity.room_in(play.world)
    if activity.room:
        await start_afresh(play.bot, play.world, room)
        play.done.pop(room.table.id, None)
    for step in activity.script or (ScriptLine(activity.seat, activity.shows),):
        await _perform(play, room, step)


async def _perform(play: Play, room: Room, step: ScriptLine) -> None:
    seat, place = play.world.seat(step.seat), room.notes if step.in_gm_notes else room.table
    result = await play.run(seat, place, step.line, _PREP)
    if step.form and result.modal:
        play.keep_form("script", Form(seat, place, result, result.modal))
        await play.submit(seat, "script", {key: [text] for key, text in step.form.items()})
    if step.press:
        answer = play.world.history(seat, place)[-1]
        buttons = (each for each in controls_of(answer) if "label" in each)
        button = next((each for each in buttons if each["label"].startswith(step.press)), None)
        if button is None:
            raise Refusal(f"That could not be set up, because of {step.line}: {answer.content}")
        await play.use(seat, place, str(answer.id), button["custom_id"], ())
