"""A fight as it stands, or a battle, played to its end afresh each time."""

from collections.abc import Collection

from rules.autopilot.champion import advise
from rules.autopilot.playing import play_on
from rules.combat import order
from rules.combat.battles import Battle, staged
from rules.combat.fight import Fight
from rules.combat.roster import with_speed
from rules.combat.state import Combatant, Round
from rules.combat.stats import Stats
from rules.fights.analyst import Strength
from rules.fights.simulation import MAX_ROUNDS, Ending, Tally
from rules.randomness import Dice, RandomDice, RecordingDice


class Rehearsal:
    """`unrolled` are the numbers of those whose hit points and initiative each fight rolls."""

    def __init__(
        self, fight: Fight, unrolled: Collection[int] = (), strength: Strength = "veteran"
    ) -> None:
        self._model, self.strength = fight.copy(), strength
        self._model.plugins = tuple(plugin for plugin in fight.plugins if plugin.is_rehearsed)
        tracker = self._model.tracker
        if not tracker.begun:
            tracker.rounds = [Round(1)]
        newcomers = [tracker.combatants[number] for number in unrolled]
        self._rolling_tracks = [
            each.number for each in newcomers if each.profile.build.rolls_tracks
        ]
        self._rolling_speed = [each.number for each in newcomers if _rolls_speed(each)]
        self._rolling_order = (
            [] if tracker.mode == "speed" and not tracker.begun else list(unrolled)
        )

    @classmethod
    def of(cls, battle: Battle, strength: Strength = "veteran") -> "Rehearsal":
        fight = staged(battle)
        return cls(fight, fight.tracker.combatants, strength)

    def blank_tally(self, dice: Dice) -> Tally:
        everyone = self._model.tracker.combatants.values()
        tally = Tally({each.side: 0 for each in everyone}, can_kill=False)
        tally.falls.update({each.name: 0 for each in everyone})
        return tally

    def begin(self, dice: Dice) -> Fight:
        fight = self._model.copy()
        tracker, everyone = fight.tracker, fight.tracker.combatants
        for each in map(everyone.__getitem__, self._rolling_tracks):
            build = each.profile.build
            fresh = build.fresh_tracks(dice)
            each.tracks |= {name: fresh[name] for name in fresh if name not in build.sheet.tracks}
            fight.refresh(each)
        for each in map(everyone.__getitem__, self._rolling_speed):
            each.stats = with_speed(fight.book, each.profile.build.sheet, each.stats, dice)
        for each in map(everyone.__getitem__, self._rolling_order):
            if tracker.begun:
                order.reseat(tracker, each, dice, reroll=True)
            else:
                each.rolled = order.initiative_roll(tracker, each, dice)
        return fight

    def play(self, dice: Dice) -> Ending:
        last_round = self._model.tracker.now.round - 1 + MAX_ROUNDS
        return play_on(self.begin(dice), dice, self.strength, advise, last_round)


def _rolls_speed(who: Combatant) -> bool:
    dice, build = RecordingDice(RandomDice.seeded(0)), who.profile.build
    with_speed(build.book, build.sheet, Stats(), dice)
    return bool(dice.faces)
