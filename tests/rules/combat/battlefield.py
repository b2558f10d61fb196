"""A battle on a tracker, which a test plays by hand or leaves to the autopilot."""

from rules.autopilot.champion import advise
from rules.autopilot.pilot import Pilot
from rules.autopilot.playing import Umpire
from rules.combat.battle_text import read_battle
from rules.combat.battles import deploy
from rules.combat.decisions import Act, Cross
from rules.combat.engine import decide
from rules.combat.events import Overstepped, RuleFailed
from rules.combat.odds import chance_to_land
from rules.kit.tactics import Plan, Tactics
from rules.randomness import RandomDice
from tests.rules.combat.arena import Arena, of_type

ROAD = "A - B - C - D - E"
SURE = "attack, always hits, damage"
POST = "HP 99\nNod: heal, amount 0, at me"
BRAWLER = f"HP 99\nHit: {SURE} 1"
ARCHER = f"HP 99\nBow: {SURE} 1, ranged 1"


def battle_text(zones, line_up, rulebook="d20", **sheets):
    sheets = {"Ada": BRAWLER, "Rat": BRAWLER, "Post": POST, "Archer": ARCHER} | sheets
    written = "".join(f"\n# {name}\n{text}" for name, text in sheets.items() if name in line_up)
    return f"Rulebook: {rulebook}\nOrder: speed\nZones:\n{zones}\n{line_up}{written}"


class Battlefield(Arena):
    """The first turn has begun. `tactic` is that of the side called Blue."""

    def __init__(self, zones, line_up, rulebook="d20", tactic="", **sheets):
        battle = read_battle(battle_text(zones, line_up, rulebook, **sheets))
        plans = [Tactics({"Blue": Plan(tactic_key=tactic)})] if tactic else []
        super().__init__(battle.book, *plans)
        self.dice = RandomDice.seeded(1)
        deploy(self.fight, battle, self.dice)
        self.next()

    def __getitem__(self, name):
        return next(each for each in self.fight.everyone if each.name == name)

    def zone_of(self, name):
        return self.fight.tracker.ground.zones[self[name].zone].name

    def go(self, *zones, dice=()):
        path = tuple(map(self.fight.tracker.ground.place_of, zones))
        return self.do(Cross(self.acting, path), *dice)

    def chance(self, actor, action, target):
        """Return the chance in hundredths."""
        act = Act(self[actor], self.moves(self[actor], action), [self[target]])
        return round(100 * chance_to_land(self.fight, act, self[target]), 2)

    def piloted(self, strength, rounds=1, who=""):
        """Play up to the end of a round, and return what those whose names start so have done."""
        tracker, done = self.fight.tracker, []
        umpire = Umpire(tracker)
        for step in Pilot(self.fight, strength, advise).steps():
            if umpire.is_over() or (tracker.now.round > rounds and not tracker.unseen):
                break
            if isinstance(step, Act | Cross) and step.actor.name.startswith(who):
                done.append(f"{step.actor.name}: {self._described(step)}")
            assert of_type(decide(self.fight, step, self.dice), Overstepped | RuleFailed) == []
        return done

    def _described(self, step):
        if isinstance(step, Cross):
            return f"to {self.fight.tracker.ground.zones[step.path[-1]].name}"
        return f"{step.moves[0].name} {', '.join(each.name for each in step.targets)}"
