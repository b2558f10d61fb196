"""Plays turn after turn, each at its combatant's strength, as the decisions of a table."""

from collections.abc import Callable, Iterator
from itertools import islice

from rules.autopilot import novice, veteran
from rules.autopilot.survey import Survey
from rules.autopilot.veteran import Stance
from rules.combat import legal, reach, triggers
from rules.combat.asking import standing_answer
from rules.combat.decisions import Act, Cross, EndTurn, EndUnseenTurn, SetHidden
from rules.combat.fight import Fight
from rules.combat.order import latest_turn, owed_a_turn
from rules.combat.state import Combatant, Turn
from rules.fights.analyst import Strength
from rules.rulebooks.rolling import NO_FACTS

Step = Act | Cross | EndTurn | EndUnseenTurn | SetHidden
Chooser = Callable[[Survey, Combatant, Turn], Act | Cross | None]
Adviser = Callable[[Fight, Combatant], Stance | None]
"""Gives a champion its stance for a round. With None, it plays as a novice does."""

_END_TURN, _USUAL = EndTurn(), Stance()
_MOST_ACTS = range(50)
"""In one turn, since an action may take nothing of its budget."""


def may_play(fight: Fight, who: Combatant) -> bool:
    """Return whether a table leaves someone to the autopilot.

    One whom the GM has hidden is theirs to reveal, unless it has the order to lie in wait. One
    with a ray gun has a range and charges that only a person can give.
    """
    if not fight.tracker.is_piloted(who) or (who.hidden and not who.orders.hidden):
        return False
    return not any(plugin.moves(fight, who) for plugin in fight.plugins)


class Pilot:
    """It plays everyone in a fight that nobody reads, and otherwise those whom it may."""

    def __init__(self, fight: Fight, strength: Strength, adviser: Adviser) -> None:
        self._fight, self._strength, self._adviser = fight, strength, adviser
        self._survey = Survey(fight)
        self._stances: dict[tuple[str, int], Stance | None] = {}

    def steps(self) -> Iterator[Step]:
        """Yield decisions up to a turn that is someone else's. Each is played before the next."""
        fight, tracker, survey = self._fight, self._fight.tracker, self._survey
        while True:
            if tracker.openings:
                yield from self._between_turns()
            while tracker.unseen and (hidden := self._owed()):
                yield from self._unseen_turn(hidden)
                yield from self._between_turns()
            if (turn := tracker.turn) and (actor := tracker.combatants[turn.number]).can_act:
                if fight.recording and not may_play(fight, actor):
                    return
                now, choose = tracker.now, self._chooser(actor)
                for _ in _MOST_ACTS:
                    if (step := choose(survey, actor, turn)) is None:
                        break
                    yield step
                    if not actor.can_act:
                        break
                if tracker.now != now:  # The end of an unseen turn has cost them theirs.
                    continue
            yield _END_TURN

    def _chooser(self, actor: Combatant) -> Chooser:
        is_novice = (actor.orders.strength or self._strength) == "novice"
        return novice.choose if is_novice else self._choose_in_stance

    def _choose_in_stance(self, survey: Survey, actor: Combatant, turn: Turn) -> Act | Cross | None:
        fight = self._fight
        stance: Stance | None = _USUAL
        if (actor.orders.strength or self._strength) == "champion":
            if (key := (actor.team, fight.tracker.now.round)) not in self._stances:
                self._stances[key] = self._adviser(fight, actor)
            stance = self._stances[key]
        if stance is None:
            return novice.choose(survey, actor, turn)
        for plugin in fight.plugins:
            if conduct := plugin.conduct(fight, actor):
                stance = Stance(conduct, stance.support)
        return veteran.choose(survey, actor, turn, stance)

    def _owed(self) -> Combatant | None:
        fight = self._fight
        waiting = owed_a_turn(fight.tracker)
        return next(
            (each for each in waiting if not fight.recording or may_play(fight, each)), None
        )

    def _unseen_turn(self, actor: Combatant) -> Iterator[Step]:
        """An ambush is sprung by its first attack, which reveals the whole squad."""
        tracker = self._fight.tracker
        number = latest_turn(tracker, actor).round
        turn = next(kept for kept in tracker.rounds if kept.number == number).turn_of(actor.number)
        choose = self._chooser(actor)
        for _ in _MOST_ACTS:
            is_open = actor.number in tracker.unseen and actor.can_act
            if not (turn and is_open and (step := choose(self._survey, actor, turn))):
                break
            if (
                actor.hidden
                and isinstance(step, Act)
                and any(move.is_hostile for move in step.moves)
            ):
                for member in tracker.squad_of(actor):
                    if member is actor or (
                        member.hidden and member.is_standing and member.orders.hidden
                    ):
                        yield SetHidden(member, hidden=False)
            yield step
        yield EndUnseenTurn(actor)

    def _between_turns(self) -> Iterator[Step]:
        """Take the first act that is offered, as a fight that nobody reads does."""
        fight = self._fight
        for number in fight.tracker.openings:
            actor = fight.tracker.combatants.get(number)
            if actor and not actor.hidden and may_play(fight, actor):
                yield from islice(_opening_acts(fight, actor), 1)


def _opening_acts(fight: Fight, actor: Combatant) -> Iterator[Act]:
    foes = legal.foes_of(fight, actor)
    foes.sort(key=lambda foe: not triggers.is_quarry(actor, foe))
    due = {}
    for move in legal.between_turns(fight, actor) if foes else ():
        other = (reach.in_reach(fight.tracker, actor, move, foes) or foes)[0]
        targets = triggers.targets_if_due(fight, actor, move, other, NO_FACTS)
        if targets and move.is_refereed and standing_answer(actor, move) != "never":
            due[move] = targets
    for move, targets in triggers.as_ordered(actor, due).items():
        yield Act(actor, (move,), targets)
