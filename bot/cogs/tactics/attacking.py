"""Percentile attacks with any weapon, under both sides' tactics."""

from dataclasses import dataclass, replace

from bot.cogs.tactics.sides import defending_tactic, find_plan, plan_for, usual_plan
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import Control, button, in_rows
from bot.core.replies import Reply, announce, update, whisper
from bot.core.text import MESSAGE_LIMIT, bold, paginate, subtext
from bot.core.transactions import changing
from bot.play import percentile
from bot.play.editing import PieceEdit, editing
from bot.play.harm import ruined_suit
from bot.play.percentile import figures_of
from bot.play.targets import Target, aim_at
from rules.kit import gear, tactics
from rules.kit.attacks import Attack, Defence, attack
from rules.kit.percentile import if_any
from rules.kit.playbook import Tactic
from rules.kit.tactics import Plan
from rules.randomness import Dice
from rules.sides import PARTY, side_name
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.gear import LOADOUTS
from storage.features.tactics import ATTACK_ORDERS, PLANS, AttackOrder
from storage.viewer import Viewer

MAX_ATTACKERS = 10

_VERBS = {"shot": "🏹 Shot", "melee": "⚔️ Blow", "boulder": "🪨 Boulder"}


@dataclass(frozen=True, slots=True)
class _Rolled:
    account: list[Reply]
    receipt: Reply | None
    """For the GM alone, when NPCs attack."""


async def make_attacks(interaction: Interaction, order: AttackOrder) -> None:
    async with changing(interaction) as (session, viewer):
        piece = await ATTACK_ORDERS.add(
            session, viewer.game.id, order, name=None, audience="owner", owner_id=viewer.user_id
        )
        rolled = await _roll(session, viewer, interaction.client.dice, piece)
    if rolled.receipt:
        await whisper(interaction, rolled.receipt)
    for page in rolled.account:
        await announce(interaction, page)


@action("tactics.again")
async def _attack_again(interaction: Interaction, order_id: int, revision: int) -> None:
    edit = PieceEdit(ATTACK_ORDERS, order_id, revision, gm_only="attack for the NPCs")
    async with editing(interaction, edit):
        saved = replace(edit.piece, revision=revision + 1)
        rolled = await _roll(edit.session, edit.viewer, edit.dice, saved)
    await update(interaction, rolled.receipt or "Rolled.")
    for page in rolled.account:
        await announce(interaction, page)


async def _roll(session: Session, viewer: Viewer, dice: Dice, piece: Piece[AttackOrder]) -> _Rolled:
    order = piece.value
    plans = await PLANS.visible(session, viewer)
    # The party's own NPCs may have a plan.
    is_party = side_name(order.side) == PARTY and not plan_for(plans, PARTY)
    is_party = is_party or not (order.side or viewer.is_gm)
    ours = None if is_party else await _tactic_of_side(session, viewer, order.side, plans)
    figures = await figures_of(session, viewer.game)
    volley = tactics.is_volley(ours, order.kind)
    results, suit_news, overrules = [], [], list[Control]()
    for _ in range(order.attackers):
        target = await aim_at(session, viewer, dice, order.target, at_random=volley)
        theirs = await defending_tactic(session, viewer, target, from_party=is_party)
        parts = tactics.chance_parts(order.skill, order.kind, ours, theirs, climbing=order.climbing)
        made = attack(
            dice,
            parts + if_any("modifier", order.modifier),
            figures,
            damage=order.damage,
            extra_damage=tactics.damage_parts(order.kind, ours),
            defence=Defence(target.loadout.toughness, target.loadout.armour),
        )
        results.append(_result(order, target, made, ours))
        if made.hit and target.character and target.loadout.suit == "intact":
            ruined = {target.character: gear.struck(target.loadout)}
            await LOADOUTS.record(session, viewer, "a hit", ruined, public=True, rolled=True)
            news, overrule = ruined_suit(target.character)
            suit_news.append(news)
            overrules.append(overrule)
    *first, last = map("\n".join, paginate([*results, *suit_news], MESSAGE_LIMIT))
    account = [*map(Reply, first), Reply(last, rows=in_rows(overrules))]
    return _Rolled(account, None if is_party else _receipt(piece, ours))


async def _tactic_of_side(
    session: Session, viewer: Viewer, side: str, plans: list[Piece[Plan]]
) -> Tactic | None:
    viewer.require_gm("attack for the NPCs")
    plan = await find_plan(session, viewer, side) if side else usual_plan(plans)
    return plan.value.tactic if plan else None


def _result(order: AttackOrder, target: Target, made: Attack, tactic: Tactic | None) -> str:
    at = f" at {bold(target.name)}" if target.name else ""
    working = f"To hit: {percentile.rolled(made.check)} ({percentile.chance_sum(made)})"
    if made.hit and made.hit.damage:
        working += f" · damage {percentile.damage_sum(made.hit.damage)}"
    elif made.hit:
        working += "".join(
            f" · +{it.value} damage" for it in tactics.damage_parts(order.kind, tactic)
        )
    return f"{_VERBS[order.kind]}{at}: {percentile.outcome(made)}.\n{subtext(working)}"


def _receipt(piece: Piece[AttackOrder], tactic: Tactic | None) -> Reply:
    text = f"Rolled under {bold(tactic.name)}." if tactic else "Rolled with no tactic."
    again = button("Attack again", _attack_again.id(piece.id, piece.revision), "primary")
    return Reply(text, rows=[[again]])
