"""Shows a clash on the board."""

from collections.abc import Callable
from functools import partial

from bot.cogs.clash.board_controls import ClashTurn, board_controls, decision_of
from bot.cogs.clash.gm_controls import gm_row
from bot.cogs.clash.standing_answers import standing_answer_button
from bot.cogs.momentum import gauge
from bot.core.controls import Row
from bot.core.text import bold, clip, listed, plain
from bot.fight_host.fight_type import Presenter
from bot.pictures.clashes import draw_clash
from bot.pictures.picture import Picture
from bot.pictures.views import HeroView, Scoreboard
from rules.clash.arithmetic import bonus_text
from rules.clash.commentary import answer_text, why_leading
from rules.clash.contest import attack_bonuses
from rules.clash.decisions import Decision
from rules.clash.state import OUT_AT, Clash, Fighter
from rules.saved_files import Json

_NAME_LIMIT = 32
# With more fighters than this, each gets less room so that all of them fit.
_CROWD = 8
_MOVE_NAMES = {"drop_claim": "Accept the answer", "seize": "Seize control"}


class ClashPresenter(Presenter[Clash, Decision]):
    slow_controls = True

    def board(self, state: Clash) -> list[str]:
        lines = [_awaited(state), ""] if state.exchange else []
        for side in dict.fromkeys(fighter.side for fighter in state.fighters):
            members = [fighter for fighter in state.fighters if fighter.side == side]
            if [fighter.name for fighter in members] != [side]:
                lines.append(f"__{_short(side)}__")
            lines += [_status(state, fighter) for fighter in members]
        if state.scenery and state.winner is None:
            lines.append(f"🏮 Scenery: {plain(listed(state.scenery))}")
        return lines

    def drawing(self, state: Clash, score: Scoreboard) -> Callable[[], Picture]:
        return partial(draw_clash, score, [_view(state, fighter) for fighter in state.fighters])

    def caption(self, state: Clash) -> str:
        return _awaited(state) if state.exchange else ""

    def controls(self, turn: ClashTurn) -> list[Row]:
        return board_controls(turn)

    def decision(self, state: Clash, token: str) -> Decision:
        return decision_of(state, token)

    def how_won(self, state: Clash) -> str:
        losers = [fighter for fighter in state.fighters if fighter.side != state.winner]
        return "by concession" if all(fighter.conceded for fighter in losers) else ""

    def why_leading(self, state: Clash, side: str) -> list[str]:
        return why_leading(state, side)

    def move_name(self, written: Json) -> str:
        move = "unleash" if written.get("unleash") else written["move"]
        return _MOVE_NAMES.get(move) or super().move_name({"move": move})

    def extra_controls(self, fight_id: int, state: Clash, *, referee: bool) -> list[Row]:
        return [[standing_answer_button(fight_id), *(gm_row(fight_id, state) if referee else ())]]


def _awaited(clash: Clash) -> str:
    """What the buttons below are about."""
    exchange, attacker = clash.open_exchange, clash.attacker
    name, target = _short(attacker.name), _short(clash.defender.name)
    if exchange.damage:
        return f"Seizing costs 1 damage and shuts off {target}'s traits."
    if exchange.disputed_with:
        answer = _short(answer_text(exchange.disputed_with))
        return f"Does {answer} fit? The GM decides, unless {name} accepts it."
    declared = exchange.declared
    roll = [f"{_short(declared.trait or 'no trait')} d{attacker.hero.die(declared.trait)}"]
    roll += [_short(bonus_text(bonus), 45) for bonus in attack_bonuses(attacker, declared)]
    return f"To answer: {name}'s {declared.move} ({', '.join(roll)})."


def _status(clash: Clash, fighter: Fighter) -> str:
    crowded = len(clash.fighters) > _CROWD
    name = bold(fighter.name, 20 if crowded else _NAME_LIMIT)
    if not fighter.active:
        return f"{name} {'conceded' if fighter.conceded else 'is out'}"
    health = "❤️" * (OUT_AT - fighter.damage) + "🖤" * fighter.damage
    holds = "; ".join(f"{held.name}: no {', '.join(held.shuts_off)}" for held in fighter.held_by)
    held = holds and f"⛓️ {_short(holds, 30 if crowded else 120)}"
    if crowded:
        return f"{name} {health} {gauge(fighter.momentum)} {held}".rstrip()
    details = [f"{gauge(fighter.momentum)} momentum"]
    if _uses_energy(clash, fighter):
        details.append(f"{fighter.energy} Energy")
    if fighter.standing_answer:
        details.append(f"answers with {_short(fighter.standing_answer.trait or 'no trait')}")
    wounds = f" {fighter.damage} damage" if fighter.damage else ""
    return "\n".join(filter(None, [f"{name} {health}{wounds}", " · ".join(details), held]))


def _uses_energy(clash: Clash, fighter: Fighter) -> bool:
    return bool(fighter.hero.powers or clash.house_rules.energy_momentum)


def _short(typed: str, limit: int = _NAME_LIMIT) -> str:
    return plain(clip(typed, limit))


def _view(clash: Clash, fighter: Fighter) -> HeroView:
    notes = [held.name for held in fighter.held_by]
    if _uses_energy(clash, fighter):
        notes.append(f"{fighter.energy} Energy")
    note = ", ".join(notes) if fighter.active else ""
    return HeroView(
        fighter.name, fighter.side, fighter.damage, fighter.momentum, not fighter.active, note
    )
