"""How a fight is likely to go for the party, and how other numbers or tactics would change that."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from math import sqrt
from typing import Any, Literal, NamedTuple

from rules.autopilot.playing import Umpire
from rules.autopilot.rehearsal import Rehearsal
from rules.autopilot.sizing import Sizing
from rules.combat.fight import Fight
from rules.combat.resizing import copies_of, resize
from rules.combat.roster import MAX_COMBATANTS
from rules.combat.state import Combatant
from rules.combat.zones import idle_features
from rules.fights.simulation import Ending, Tally
from rules.kit import tactics
from rules.kit.playbook import Tactic
from rules.kit.tactics import Plan, Tactics
from rules.kit.terrain import as_it_stands
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.sides import PARTY

Question = Literal["chance", "numbers", "tactics"]
MOST_FIGHTS: dict[Question, int] = {"chance": 1500, "numbers": 300, "tactics": 300}
"""In all, for each number, and for each tactic."""
_TACTICS_TRIED, _FEWEST_FIGHTS = 6, 10


class Ranked(NamedTuple):
    tactic: Tactic
    chance: float
    """That of the side which uses it."""
    margin: float


class Forecast:
    """Call `play` as often as there is time for. It can be pickled in between.

    `unrolled` are the numbers of those whose hit points and initiative each fight rolls, and `kind`
    is the creature whose numbers are varied, if not the one with the most hit points in all.
    """

    def __init__(self, fight: Fight, unrolled: Collection[int], seed: int, kind: str = "") -> None:
        everyone = list(fight.tracker.combatants.values())
        _require_a_fight(fight, everyone)
        sides = [each.side for each in sorted(everyone, key=lambda each: not each.is_player)]
        self.side = PARTY if PARTY in sides else sides[0]
        self.heroes = {each.name: each.is_down for each in everyone if each.side == self.side}
        """Whether each is down already."""
        self.left_out = list(dict.fromkeys(_left_out(fight, everyone)))
        self._first_round = fight.tracker.now.round
        self._model, self._unrolled, self._seed = fight.copy(), set(unrolled), seed
        self._model.plugins = tuple(plugin for plugin in fight.plugins if plugin.is_rehearsed)
        self._rehearsals: dict[int | str, Rehearsal] = {}
        self.tally = Tally(dict.fromkeys(sides, 0), can_kill=False)

        weights: Counter[str] = Counter()
        for each in everyone:
            if each.side != self.side and each.points and each in copies_of(fight, each.kind):
                weights[each.kind] += each.points.current
        self.kinds = [name for name, _ in weights.most_common()]
        self.kind = kind if kind in weights else next(iter(self.kinds), "")
        copies = copies_of(fight, self.kind)
        self.sizing = Sizing(len(copies), MAX_COMBATANTS - len(everyone) + len(copies))
        self.foes = copies[0].side if copies else ""
        self._plans = next((each.plans for each in fight.plugins if isinstance(each, Tactics)), {})
        plan = tactics.plan_of(self._plans, self.foes, ()) or Plan()
        fitting = tactics.offers(as_it_stands(plan, fight, self.foes)) if copies else []
        self.tactic = plan.tactic
        self._trials = dict.fromkeys(fitting[:_TACTICS_TRIED], (0, 0))
        """The foes' wins, and the fights, under each tactic."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_rehearsals": {}}

    @property
    def chance(self) -> float:
        return self.tally.share(self.tally.wins[self.side])

    @property
    def margin(self) -> float:
        return margin_of(self.tally.wins[self.side], self.tally.fights)

    def against(self, count: int) -> tuple[float, float]:
        """Return the party's chance against a number that has been tried, and its margin."""
        if count == self.sizing.start and self.tally.fights:
            return self.chance, self.margin
        wins, fights = self.sizing.trials[count]
        return wins / fights, margin_of(wins, fights)

    @property
    def lengths(self) -> dict[int, int]:
        """How many fights took each number of rounds, counting the present one as the first."""
        return {last - self._first_round + 1: count for last, count in self.tally.lengths.items()}

    @property
    def falls(self) -> list[tuple[str, float]]:
        tally = self.tally
        return [
            (name, 1 if is_down else tally.share(tally.falls[name]))
            for name, is_down in self.heroes.items()
        ]

    @property
    def ranking(self) -> list[Ranked]:
        """The tactics that fit the foes, best first."""
        tried = (
            Ranked(tactic, wins / fights, margin_of(wins, fights))
            for tactic, (wins, fights) in self._trials.items()
            if fights >= _FEWEST_FIGHTS
        )
        return sorted(tried, key=lambda each: -each.chance)

    def play(self, question: Question) -> bool:
        """Play one more fight for a question. Return False if it needs no more."""
        most = MOST_FIGHTS[question]
        if question == "chance" and self.tally.fights < most:
            self.tally.count(ending := self._ending("", self.tally.fights))
            self.sizing.note(self.sizing.start, won=ending.winner == self.side)
            return True
        if question == "numbers" and self.kind:
            count = self.sizing.next_count()
            if (fights := self.sizing.fights_against(count)) < most:
                self.sizing.note(count, won=self._ending(count, fights).winner == self.side)
                return True
        if question == "tactics" and self._trials:
            tactic, (wins, fights) = max(
                self._trials.items(), key=lambda trial: _promise(*trial[1])
            )
            if fights < most:
                has_won = self._ending(tactic.key, fights).winner == self.foes
                self._trials[tactic] = wins + has_won, fights + 1
                return True
        return False

    def _ending(self, variant: int | str, serial: int) -> Ending:
        """Tactics meet the same dice. Numbers do not, or one lucky run would flatter them all."""
        if variant not in self._rehearsals:
            self._rehearsals[variant] = self._rehearsal(variant)
        number = f" {variant}" if isinstance(variant, int) else ""
        return self._rehearsals[variant].play(RandomDice.seeded(f"{self._seed} {serial}{number}"))

    def _rehearsal(self, variant: int | str) -> Rehearsal:
        """A variant is a number of the creature, the key of a tactic, or "" for neither."""
        fight, joined = self._model.copy(), self._model.tracker.joined
        if isinstance(variant, int):
            resize(fight, self.kind, variant, RandomDice.seeded(self._seed))
        elif variant:
            plan = replace(
                tactics.plan_of(self._plans, self.foes, ()) or Plan(), tactic_key=variant
            )
            fight.plugins = (Tactics({**self._plans, self.foes: plan}),)
        everyone = fight.tracker.combatants
        return Rehearsal(
            fight, [each for each in everyone if each in self._unrolled or each > joined]
        )


def play_for(
    forecast: Forecast, question: Question, seconds: float, clock: Callable[[], float]
) -> tuple[Forecast, bool]:
    """Play at least one fight. Return the forecast, and whether the question needs more."""
    until = clock() + seconds
    while (wants_more := forecast.play(question)) and clock() < until:
        pass
    return forecast, wants_more


def _promise(wins: int, fights: int) -> float:
    """Return the best that a tactic may yet prove, so that time goes to those that may be best."""
    return (
        3 - fights / _FEWEST_FIGHTS
        if fights < _FEWEST_FIGHTS
        else wins / fights + 1.5 / sqrt(fights)
    )


def margin_of(wins: int, fights: int) -> float:
    """Return how far a share may be from the true one, 19 times in 20 (Agresti and Coull)."""
    share = (wins + 2) / (fights + 4)
    return 1.96 * sqrt(share * (1 - share) / (fights + 4))


def _require_a_fight(fight: Fight, everyone: Sequence[Combatant]) -> None:
    if not fight.has_rulebook:
        raise Refusal("A forecast needs a rulebook. Pick one with /game rulebook.")
    if Umpire(fight.tracker).is_over():
        raise Refusal("A forecast needs two sides with someone standing or still to come.")
    if pointless := next((each for each in everyone if each.points is None), None):
        raise Refusal(
            f"{pointless.name} has no {fight.book.first_track}, so the fight could never end. "
            "Give them some first."
        )


def _left_out(fight: Fight, everyone: Sequence[Combatant]) -> Iterator[str]:
    """Yield what the fight has that a simulation cannot play."""
    for who in everyone:
        build = who.profile.build
        if not any(move.is_hostile for move in build.moves):
            yield f"{who.kind} has no attack"
        unplayed = [move.name for plugin in fight.plugins for move in plugin.moves(fight, who)]
        unplayed += [
            text.partition(":")[0].partition(".")[0][:40] for text in build.sheet.reminders
        ]
        unplayed += [f"part of {move.name}" for move in build.moves if move.action.note]
        unplayed += [
            each.name for each in who.conditions if not fight.book.condition_rule(each.name)
        ]
        if unplayed:
            yield f"{who.kind}: {', '.join(dict.fromkeys(unplayed))}"
    moves = (move for who in everyone for move in who.profile.build.moves)
    if any(move.is_area and move.is_hostile for move in moves):
        yield "harm to allies who are in an area"
    if ground := fight.tracker.ground:
        yield from (f"the zones' {name}" for name in idle_features(ground, fight.book))
