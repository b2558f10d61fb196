"""The tip that says what to press next, which is worked out from how the game stands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from bot.play.fights import load_fight
from bot.practice.play import Play, controls_of
from bot.practice.world import Place, Seat
from rules.combat.state import Tracker
from storage.games import find_game


@dataclass(frozen=True)
class Scene:
    done: set[str]
    """The commands and actions that have worked in this channel, by name."""
    offers: list[set[str]]
    """For each message that the seat can see there, the actions of its controls."""
    tracker: Tracker | None

    def newest_offers(self, name: str) -> bool:
        return any(name in offered for offered in self.offers[-1:])

    @property
    def is_fighting(self) -> bool:
        return bool(self.tracker and self.tracker.begun)

    @property
    def has_fought(self) -> bool:
        began = not self.done.isdisjoint(("initiative.next", "/initiative next"))
        return began and not self.is_fighting

    @property
    def has_acted(self) -> bool:
        """Whether whoever is up has spent some of their turn, or cannot act."""
        turn, acting = (self.tracker.turn, self.tracker.acting) if self.tracker else (None, None)
        return bool(turn and acting and (turn.paid or not acting.can_act))

    @property
    def is_foe_near(self) -> bool:
        if not (self.tracker and (acting := self.tracker.acting)):
            return False
        neighbours = (each for each in self.tracker.seen() if each.zone == acting.zone)
        return any(each.is_standing and each.side != acting.side for each in neighbours)


@dataclass(frozen=True)
class Tip:
    text: str
    """In Markdown."""
    when: Callable[[Scene], bool] = lambda _: True
    command: str = ""
    """One that a button in the tip runs."""
    fills: Mapping[str, str] = field(default_factory=dict)
    """What to write in the blank fields of a form, by their keys."""


def after(*names: str) -> Callable[[Scene], bool]:
    return lambda scene: not scene.done.isdisjoint(names)


def offering(name: str) -> Callable[[Scene], bool]:
    return lambda scene: any(name in offered for offered in scene.offers)


async def tip_for(play: Play, seat: Seat, place: Place, tips: Sequence[Tip]) -> Tip | None:
    """Return the last tip that applies, so that someone who skips a step is not held to it."""
    offers = [
        {control.get("custom_id", "").partition(":")[0] for control in controls_of(message)}
        for message in play.world.history(seat, place)
        if message.id not in play.dismissed
    ]
    async with play.bot.database.read() as session:
        game = await find_game(session, place.id)
        tracker = (await load_fight(session, game)).tracker if game else None
    scene = Scene(play.done.get(place.id, set()), offers, tracker)
    return next((tip for tip in reversed(tips) if tip.when(scene)), None)
