"""A fight that a test plays with scripted dice, and reads by its state and events."""

from copy import deepcopy

from rules.combat import conditions, legal
from rules.combat.decisions import Act, Amend, AnswerOffer, EndTurn, GiveCondition, Harm, Join
from rules.combat.engine import decide
from rules.combat.events import Resolved, RuleFailed
from rules.combat.fight import Fight
from rules.combat.state import Tracker
from rules.combat.stats import Stats
from rules.randomness import ScriptedDice
from rules.rulebooks.reader import read_rulebook, shipped
from rules.rulebooks.sheet_text import read_sheets

D20 = shipped("d20")
CAIRN = shipped("cairn")
PERCENTILE = shipped("percentile")
HIT, MISS, CRITICAL = 15, 1, 20
"""Faces of a d20, against the usual AC of 10."""


def d20_with(extra):
    return read_rulebook(f"{D20.text}\n{extra}")


def of_type(events, event_type):
    return [event for event in events if isinstance(event, event_type)]


def outcomes(events):
    return [event.outcome for event in of_type(events, Resolved)]


def points(*combatants):
    left = tuple(each.points.current for each in combatants)
    return left if len(left) > 1 else left[0]


def labels(combatant):
    return sorted({held.label for held in combatant.conditions})


def vitals(fight):
    """Return everyone's tracks and conditions, and whether they are down."""
    return {
        each.label: (
            dict(each.tracks),
            each.temporary,
            set(map(repr, each.conditions)),
            each.is_down,
        )
        for each in fight.everyone
    }


def state_of(fight):
    """Return all that later play depends on."""
    tracker = fight.tracker
    foes = [each.foe for each in fight.everyone]
    return vitals(fight), foes, deepcopy(tracker.rounds), tracker.now, fight.clock


class EveryDie:
    """Shows the same face on every die, or its highest if that is lower."""

    def __init__(self, face):
        self._face = face

    def roll(self, sides):
        return min(self._face, sides)


class Arena:
    """Those of equal speed act in the order in which they joined."""

    def __init__(self, book=D20, *plugins, recording=True):
        tracker = Tracker(track=book.first_track if book else "", is_mode_picked=True)
        self.fight = Fight(tracker, book, plugins=plugins, recording=recording)

    @property
    def acting(self):
        return self.fight.tracker.acting

    @property
    def turn(self):
        return self.fight.tracker.turn

    def do(self, decision, *faces):
        """Play a decision, which must use exactly these faces, with no rule failing."""
        dice = ScriptedDice(faces)
        events = decide(self.fight, decision, dice)
        assert of_type(events, RuleFailed) == []
        assert dice.left_over == []
        return events

    def sheet(self, name, text):
        return read_sheets(text, self.fight.book, name)[0]

    def npc(self, name, text="HP 30", *faces, count=1, side="", **options):
        join = Join(name, Stats(side=side), self.sheet(name, text), count, **options)
        self.do(join, *faces)
        joined = list(self.fight.tracker.combatants.values())[-count:]
        return joined if count > 1 else joined[0]

    def player(self, name, text="HP 30"):
        number = self.fight.tracker.joined + 1
        return self.npc(name, text, owner_id=number, character_id=number, lasting=True)

    def outsider(self, name, text="HP 30", character_id=100):
        """Bring in a player's character who is not on the tracker."""
        who = self.fight.meet(
            name, self.sheet(name, text), owner_id=1, character_id=character_id, lasting=True
        )
        self.fight.complete(who, ScriptedDice(()))
        return who

    def moves(self, actor, names):
        known = {move.name: move for move in legal.moves_of(self.fight, actor)}
        return tuple(known[name] for name in names.split(", "))

    def act(self, actor, names, *targets, dice=(), **options):
        return self.do(Act(actor, self.moves(actor, names), targets, **options), *dice)

    def harm(self, target, amount, *faces):
        return self.do(Harm([target], str(amount)), *faces)

    def heal(self, target, amount):
        return self.do(Harm([target], str(amount), healing=True))

    def give(self, bearer, name, rounds=None):
        return self.do(GiveCondition(bearer, name, rounds))

    def next(self, *faces):
        return self.do(EndTurn(), *faces)

    def skip(self, turns):
        return [event for _ in range(turns) for event in self.next()]

    def offered(self, common=False):
        """Return what can be paid for: the actor's own actions, or those that everyone has."""
        payable, everyones = (
            legal.payable(self.fight, self.acting),
            self.acting.profile.build.common,
        )
        listed = (moves for moves in payable if (moves[0] in everyones) == common)
        return [", ".join(move.name for move in moves) for moves in listed]

    @property
    def question(self):
        return self.fight.tracker.question

    def asked(self):
        """Return who is being asked and what they can take, or None."""
        question = self.question
        return question and (question.owner.name, *(offer.label for offer in question.offers))

    def answer(self, label="", *faces):
        return self.do(AnswerOffer(label), *faces)

    def lengths(self, bearer):
        return conditions.longest(self.fight, bearer)

    def amend(self, index, instead, *faces):
        """Amend one of the actions' results, counting from 0."""
        results = [entry for entry in self.fight.journal if entry.is_result]
        return self.do(Amend(results[index], instead), *faces)
