"""Shows an MMA fight on the board."""

from collections.abc import Callable
from functools import partial

from bot.cogs.fight.gm_controls import gm_controls
from bot.cogs.fight.move_controls import MmaTurn, decision_of, move_controls
from bot.core.controls import Row
from bot.core.text import bold, clip, listed, plain
from bot.fight_host.fight_type import Presenter
from bot.pictures.fights import draw_fight
from bot.pictures.picture import Picture
from bot.pictures.views import FighterView, Scoreboard
from rules.mma.commentary import how_won, why_leading
from rules.mma.decisions import AnyDecision, Decision
from rules.mma.state import Fight, Fighter
from rules.mma.tables import WITH_PARTNER, Condition, spoken
from rules.saved_files import Json

_NAME_LIMIT = 32
_MARKS: dict[Condition, str] = {
    "active": "🟢",
    "lightly_stunned": "💫",
    "tapped": "🏳️",
    "fled": "🏃",
    "dead": "💀",
}


class MmaPresenter(Presenter[Fight, AnyDecision]):
    give_up_label = "Tap out"

    def board(self, state: Fight) -> list[str]:
        present = [fighter for fighter in state.fighters if fighter.state != "removed"]
        lines = []
        for side in dict.fromkeys(fighter.side for fighter in present):
            members = [fighter for fighter in present if fighter.side == side]
            if [fighter.name for fighter in members] != [side]:
                lines.append(f"__{plain(clip(side, _NAME_LIMIT))}__")
            lines += [_line(state, fighter) for fighter in members]
        return [*lines, *filter(None, [self.caption(state)])]

    def caption(self, state: Fight) -> str:
        dropped = clip(listed([it.name for it in state.dropped]), 200)
        return dropped and f"On the floor: {plain(dropped)}."

    def drawing(self, state: Fight, score: Scoreboard) -> Callable[[], Picture]:
        present = [fighter for fighter in state.fighters if fighter.state != "removed"]
        shown = present if len(present) > 1 else state.fighters
        return partial(draw_fight, score, [_view(state, fighter) for fighter in shown])

    def controls(self, turn: MmaTurn) -> list[Row]:
        return move_controls(turn)

    def decision(self, state: Fight, token: str) -> AnyDecision:
        return decision_of(state, token)

    def how_won(self, state: Fight) -> str:
        return how_won(state)

    def why_leading(self, state: Fight, side: str) -> list[str]:
        return why_leading(state, side)

    def move_name(self, written: Json) -> str:
        if written["move"] == "weapon":
            return "Weapon attack"
        force, disarm = bool(written.get("force")), bool(written.get("disarm"))
        return Decision(written["move"], force=force, disarm=disarm).label

    def is_cornered(self, state: Fight) -> bool:
        return state.hold_on(state.actor) is not None

    def giving_up(self, state: Fight, fighter: str) -> AnyDecision | None:
        return Decision("tap") if state.actor.name == fighter else None

    def extra_controls(self, fight_id: int, state: Fight, *, referee: bool) -> list[Row]:
        return gm_controls(fight_id, state) if referee else []


def _line(fight: Fight, fighter: Fighter) -> str:
    details = [] if fighter.state == "active" else [spoken(fighter.state)]
    if fighter.state not in ("fled", "tapped"):
        details.append(_position(fight, fighter))
    details += [_wounds(fighter), *_conditions(fight, fighter)]
    mark = _MARKS.get(fighter.state, "😵")
    return f"{mark} {bold(fighter.name, _NAME_LIMIT)} {plain(' · '.join(details))}"


def _position(fight: Fight, fighter: Fighter) -> str:
    partner = fight.partner_of(fighter)
    if partner is None:
        return fighter.shown_position
    return f"{WITH_PARTNER[fighter.position]} {clip(partner.name, _NAME_LIMIT)}"


def _wounds(fighter: Fighter) -> str:
    wounds = [f"{fighter.nonlethal} non-lethal"] if fighter.nonlethal else []
    wounds += [f"{fighter.lethal} lethal"] if fighter.lethal else []
    penalty = f" (−{fighter.wound_penalty} to checks)" if fighter.wound_penalty else ""
    return f"{' + '.join(wounds)}{penalty}" or "unhurt"


def _conditions(fight: Fight, fighter: Fighter) -> list[str]:
    held = fight.hold_on(fighter)
    conditions = [
        held and ("being choked" if held.kind == "choke" else f"{spoken(held.joint)} locked"),
        fighter.guard and "guarding",
        *(f"{spoken(limb)} broken" for limb in fighter.broken),
    ]
    return [*(it for it in conditions if isinstance(it, str)), *_undrawn(fighter)]


def _undrawn(fighter: Fighter) -> list[str]:
    """What the picture can only write."""
    conditions = [
        fighter.opening and "off balance",
        fighter.weapon and fighter.weapon.name,
        fighter.next_roll and f"{fighter.next_roll:+} to the next roll",
        *(f"{eye} eye blinded" for eye in fighter.blinded),
    ]
    return [condition for condition in conditions if isinstance(condition, str)]


def _view(fight: Fight, fighter: Fighter) -> FighterView:
    partner = fight.partner_of(fighter)
    return FighterView(
        name=fighter.name,
        side=fighter.side,
        state=fighter.state,
        position=fighter.shown_position,
        partner=partner.name if partner else None,
        holding=fighter.hold.joint if fighter.hold else None,
        guard=fighter.guard,
        lethal=fighter.lethal,
        nonlethal=fighter.nonlethal,
        wounds=fighter.damage_by_location,
        broken=frozenset(fighter.broken),
        note=" · ".join(_undrawn(fighter)),
    )
