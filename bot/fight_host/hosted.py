"""A stored fight with its rules attached: what can happen to it, and who may make it happen."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from bot.core.clock import now
from bot.fight_host.fight_type import FIGHT_TYPES, AnyFightType
from bot.fight_host.settings import ODDS
from rules.fights.provable import Draw, ProvableDice, Seed
from rules.fights.records import RECORD_FORMAT
from rules.fights.system import Line, Standing
from rules.randomness import Dice, RecordingDice, shuffled
from rules.refusal import Refusal
from rules.saved_files import Json
from storage.features.fights import Fight, Move, TakenBack
from storage.features.seats import Seat
from storage.viewer import Game, Viewer


class HostedFight:
    """Its changes are held in memory, as `pending` moves, until `loading.commit` stores them."""

    def __init__(self, fight: Fight, game: Game) -> None:
        self.fight = fight
        self.card = fight.card
        self.game = game
        self.fight_type = FIGHT_TYPES[fight.system]
        self.system = self.fight_type.system
        self.state: Any = self.card.state and self.system.load(self.card.state)
        self.pending: list[Move] = []
        self.untold: list[Line] = []
        """Commentary that is committed but not yet posted."""
        self.told_to = fight.shown_revision
        """The revision up to which every line is either posted or in `untold`."""
        self.stored_status, self.stored_state = fight.status, self.card.state
        self.first_ended_at: float | None = None
        """The time of a result that is being undone or redone, which is rated as of then."""

    @property
    def noun(self) -> str:
        return self.fight_type.command

    @property
    def with_odds(self) -> bool:
        return self.fight_type.analyst is not None and ODDS.of(self.game)

    @property
    def standing(self) -> Standing:
        return self.system.standing(self.state)

    @property
    def up(self) -> Seat | None:
        """Whoever decides next."""
        decider = self.standing.decider if self.fight.status == "live" else None
        return self.seat(decider.name) if decider else None

    @property
    def winner(self) -> str | None:
        return None if self.card.called_off else self.standing.winner

    @property
    def seated(self) -> list[Seat]:
        """Everyone but a latecomer whose entry was undone."""
        if self.state is None:
            return list(self.card.seats)
        return [self.seat(each.name) for each in self.standing.fighters]

    @property
    def still_in(self) -> list[Seat]:
        return [self.seat(each.name) for each in self.standing.fighters if each.in_fight]

    @property
    def player_ids(self) -> list[int]:
        return list(dict.fromkeys(seat.user_id for seat in self.card.seats if seat.user_id))

    @property
    def setup(self) -> Json:
        """The head of the record, as the seats stand now."""
        return setup_for(self.fight_type, self.card.terms, self.card.seats)

    def seat(self, name: str) -> Seat:
        return next(seat for seat in self.card.seats if seat.name == name)

    def seat_of(self, user_id: int) -> Seat | None:
        return next((seat for seat in self.card.seats if seat.user_id == user_id), None)

    def is_referee(self, viewer: Viewer) -> bool:
        """A GM who is fighting a bout has only a player's rights in it."""
        in_a_bout = self.card.mode in ("challenge", "spar") and self.seat_of(viewer.user_id)
        return viewer.is_gm and not in_a_bout

    def plays(self, viewer: Viewer, seat: Seat) -> bool:
        return seat.user_id == viewer.user_id or self.is_referee(viewer)

    def require_live(self) -> None:
        if self.fight.status == "lobby":
            raise Refusal(f"That {self.noun} has not begun yet.")
        if self.fight.status != "live":
            raise Refusal(f"That {self.noun} is over.")

    def require_current(self, revision: int) -> None:
        if revision != self.fight.revision:
            self.require_live()
            raise Refusal(
                f"The {self.noun} has moved on since that button was posted, so nothing changed. "
                f"Use the newest board, or /{self.noun} board if you cannot see one."
            )

    def require_turn(self, viewer: Viewer, revision: int) -> None:
        self.require_live()
        self.require_current(revision)
        seat = self.up
        if seat and not self.plays(viewer, seat):
            player = "their player or a GM" if seat.user_id else "a GM"
            raise Refusal(f"It is {seat.name}'s move, and only {player} can make it.")

    def require_referee(self, viewer: Viewer, doing: str) -> None:
        viewer.require_gm(doing)
        if not self.is_referee(viewer):
            raise Refusal(f"You are fighting in this one, so you cannot {doing} as its GM.")

    def begin(self, entropy: Dice) -> None:
        promise = self._commit_to_new_seed(entropy)
        draws: list[Draw] = []
        if self.fight_type.matchmaker.shuffles_order(self.card.mode):
            with self._dice(draws, "order") as dice:
                self.card.seats = shuffled(dice, self.card.seats)
        setup = self.setup
        with self._dice(draws) as dice:
            self.state, events = self.system.begin(setup, dice)
        lines = [promise, *self.system.tell(self.state, events, self.fight.id)]
        self._log(Move(lines, setup=setup, draws=draws))

    def decide(self, decision: Any, user_id: int | None) -> None:
        """Apply a decision of a person's, or with no `user_id`, of the autopilot's."""
        written = self.system.write_decision(self.state, decision)
        decider = self.up
        draws: list[Draw] = []
        with self._dice(draws) as dice:
            events = self.system.apply(self.state, decision, dice)
        if decider and written.get("by") == decider.name:
            decider.last_target = self.system.target_of(decision) or decider.last_target
        variety = self.fight.id + self.fight.revision + len(self.pending)
        lines = self.system.tell(self.state, events, variety)
        move = Move(lines, written, draws=draws, by_user_id=user_id)
        if user_id:
            move.at, move.interaction = now(), self.card.interaction
        self._log(move)

    def note(self, text: str, *, by_user_id: int | None = None) -> None:
        """Tell the table of something outside the rules. Pass the id of a user whom it names."""
        self.pending.append(Move([Line(text, tone="referee")], by_user_id=by_user_id))

    def call_off(self, reason: str) -> None:
        self.card.called_off = True
        self.fight.status = "over"
        self.note(reason)

    def rewind(
        self, state: Json | None, news: str, entropy: Dice, places: tuple[int, ...] = ()
    ) -> None:
        """Go back to the state before these `places` in the log, or only undo the calling off."""
        lines = [Line(news, tone="referee")]
        taken_back = TakenBack(places, self.card.irregular, self.first_ended_at)
        if self.fight.status == "over":
            # The old seed has been revealed, so anyone could work out its dice.
            lines.append(self._commit_to_new_seed(entropy))
        self.card.called_off = False
        self.card.irregular = True
        if state is not None:
            self.state = self.system.load(state)
        self._log(Move(lines, taken_back=taken_back))

    def restore(self, state: Json, news: str, by_user_id: int) -> None:
        """Go on again to the state that an undo left behind."""
        self.state = self.system.load(state)
        self._log(Move([Line(news, tone="referee")], by_user_id=by_user_id))

    def _log(self, move: Move) -> None:
        self.card.state = self.system.save(self.state)
        self.fight.status = "over" if self.standing.over else "live"
        self.pending.append(move)

    def _commit_to_new_seed(self, entropy: Dice) -> Line:
        seed = Seed.rolled(entropy)
        self.card.seeds.append(seed)
        self.card.counter = 0
        return seed.promise

    @contextmanager
    def _dice(self, draws: list[Draw], use: Literal["order", "play"] = "play") -> Iterator[Dice]:
        card = self.card
        secret = card.seeds[-1].secret
        assert secret is not None
        source = ProvableDice(secret, card.interaction, card.counter)
        dice = RecordingDice(source)
        yield dice
        if dice.faces:
            draws.append(
                Draw(
                    seed=len(card.seeds) - 1,
                    interaction=card.interaction,
                    counter=card.counter,
                    sides=dice.sides,
                    faces=dice.faces,
                    use=use,
                )
            )
        card.counter = source.counter


def setup_for(fight_type: AnyFightType, terms: Json, seats: Iterable[Seat]) -> Json:
    head = {"format": RECORD_FORMAT, "system": fight_type.system.name}
    return head | terms | {"fighters": [entrant(seat) for seat in seats]}


def entrant(seat: Seat) -> Json:
    """A seat as one of a record's `fighters`."""
    named = {"name": seat.name, "side": seat.side}
    return named | seat.sheet | named
