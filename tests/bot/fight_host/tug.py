"""A third fight system, as small as one can be: a tug of war, with no odds and no picture."""

from bot.core.base import Feature, Interaction
from bot.core.slash import command
from bot.fight_host.commands import FightCommands
from bot.fight_host.fight_type import Build, FightType, Matchmaker, Presenter
from bot.fight_host.lobby import challenges
from rules.fights.system import Contender, Line, Standing, System
from rules.refusal import Refusal

TO_WIN = 20


class Tug(System):
    """A state is a dictionary, and a decision is a fighter's name with "pull" or "drop"."""

    name = "tug"

    def begin(self, setup, dice):
        return {
            "teams": [it | {"pulled": 0, "out": False} for it in setup["fighters"]],
            "turn": 0,
        }, []

    def standing(self, state):
        teams = state["teams"]
        fighters = tuple(Contender(it["name"], it["side"], not it["out"]) for it in teams)
        won = [it for it in teams if it["pulled"] >= TO_WIN] or [
            it for it in teams if not it["out"]
        ]
        winner = won[0]["side"] if len({it["side"] for it in won}) == 1 else None
        round_, place = divmod(state["turn"], len(teams))
        return Standing(round_ + 1, fighters, None if winner else fighters[place], winner)

    def legal(self, state):
        decider = self.standing(state).decider
        return [(decider.name, "pull")] if decider else []

    def concession(self, state, fighter):
        return fighter, "drop"

    def apply(self, state, decision, dice):
        name, move = decision
        team = next(it for it in state["teams"] if it["name"] == name)
        if move == "drop":
            team["out"] = True
        elif decision in self.legal(state):
            team["pulled"] += dice.roll(team["die"])
            state["turn"] += 1
        else:
            raise Refusal("It is not their turn.")
        return [decision]

    def tell(self, state, events, variety):
        return [Line(f"{name} {move}s.") for name, move in events]

    def save(self, state):
        return state | {"teams": [dict(it) for it in state["teams"]]}

    load = save

    def write_decision(self, state, decision):
        return {"by": decision[0], "move": decision[1]}

    def read_decision(self, state, written):
        return written["by"], written["move"]


class TugPresenter(Presenter):
    def board(self, state):
        return [f"{it['pulled']} of {TO_WIN}" for it in state["teams"]]

    def controls(self, turn):
        return [[turn.move_button("Pull", "pull")]]

    def decision(self, state, token):
        return TUG.system.legal(state)[0]


class TugMatchmaker(Matchmaker):
    sheet_kind = "team"
    ready_made = {"Sailors": Build({"die": 6}), "Ogre": Build({"die": 8})}  # noqa: RUF012


TUG = FightType(Tug(), None, TugPresenter(), TugMatchmaker(), command="tug", emoji="🪢")


class TugCommands(FightCommands, name="tug", description="Tugs of war"):
    fight_type = TUG

    @command("Pull against me")
    async def spar(self, interaction: Interaction) -> None:
        await challenges.spar(interaction, TUG, "", "Ogre", "veteran")


FEATURE = Feature(cogs=[TugCommands])
