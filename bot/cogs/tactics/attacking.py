"""`/tactics attack`: percentile attacks with any weapon, made through the combat engine."""

from dataclasses import replace

from bot.cogs.gear import note_unknown_toughness
from bot.cogs.initiative import Choices, TrackerEdit, follow, keep, perform, publish
from bot.cogs.tactics.sides import find_plan, plan_for, usual_plan
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import update, whisper
from bot.core.text import bold
from bot.play.editing import PieceEdit, editing
from rules.combat import legal
from rules.combat.state import Combatant
from rules.kit.attacks import sheet_attack
from rules.refusal import Refusal
from rules.sides import ENEMIES, PARTY, side_key
from storage.documents.pieces import Piece
from storage.features.tactics import ATTACK_ORDERS, PLANS, AttackOrder

MAX_ATTACKERS = 10


async def make_attacks(interaction: Interaction, order: AttackOrder) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer = edit.session, edit.viewer
        piece = await ATTACK_ORDERS.add(
            session, viewer.game.id, order, name=None, audience="owner", owner_id=viewer.user_id
        )
        account, receipt = await _roll(edit, piece)
    if receipt:
        await whisper(interaction, receipt)
    await _tell(interaction, edit, account)


@action("tactics.again")
async def _attack_again(interaction: Interaction, order_id: int, revision: int) -> None:
    edit = PieceEdit(ATTACK_ORDERS, order_id, revision, gm_only="attack for the NPCs")
    async with editing(interaction, edit):
        tracker = await edit.include(TrackerEdit(optional=True))
        account, receipt = await _roll(tracker, replace(edit.piece, revision=revision + 1))
    await update(interaction, receipt or "Rolled.")
    await _tell(interaction, tracker, account)


async def _tell(interaction: Interaction, edit: TrackerEdit, account: Reply) -> None:
    if account.text and edit.is_public:
        await publish(interaction, edit.table_channel_id, account)
    elif account.text:
        await whisper(interaction, account)
    await follow(interaction, edit)


async def _roll(edit: TrackerEdit, piece: Piece[AttackOrder]) -> tuple[Reply, Reply | None]:
    """Return the account, and for NPCs' attacks a receipt for the GM alone."""
    order, cast, tactics = piece.value, edit.cast, edit.stored.tactics
    side = await _side(edit, order)
    actor = await _attacker(edit, order, side)
    move = sheet_attack(edit.fight, actor, order.kind, order.skill, order.damage, order.climbing)
    group = None
    if tactics and tactics.is_at_random(edit.fight, actor, move):
        group = await cast.packed_group(order.target, actor)
    foes = [] if order.target or order.skill else legal.foes_of(edit.fight, actor)
    targets = (group or foes)[:1] or [await cast.anyone(order.target, foe_of=actor)]
    how = Choices(order.modifier)
    account = await perform(edit, actor, (move,), targets, how, group=group, times=order.attackers)
    note_unknown_toughness(edit, account)
    told = await keep(edit, account)
    if side is None:
        return told, None
    tactic = tactics.tactic(edit.fight, actor) if tactics else None
    text = f"Rolled under {bold(tactic.name)}." if tactic else "Rolled with no tactic."
    again = button("Attack again", _attack_again.id(piece.id, piece.revision), "primary")
    return told, Reply(text, rows=[[again]])


async def _side(edit: TrackerEdit, order: AttackOrder) -> str | None:
    """Return the side of NPCs that attacks, or None for the party."""
    session, viewer = edit.session, edit.viewer
    plans = await PLANS.visible(session, viewer)
    # The party's own NPCs may have a plan.
    is_party = side_key(order.side) == side_key(PARTY) and not plan_for(plans, PARTY)
    if is_party or not (order.side or viewer.is_gm):
        return None
    viewer.require_gm("attack for the NPCs")
    plan = await find_plan(session, viewer, order.side) if order.side else usual_plan(plans)
    return plan.name if plan else ENEMIES


async def _attacker(edit: TrackerEdit, order: AttackOrder, side: str | None) -> Combatant:
    """Return whoever is up or whom the viewer plays, unless the GM has typed every number."""
    viewer, is_typed = edit.viewer, bool(order.skill and order.damage)
    actor = None if is_typed and viewer.is_gm else await edit.cast.usual_actor()
    if actor and (not order.side or actor.team == side_key(side or PARTY)):
        return actor
    if not order.skill:
        raise Refusal("Give the skill, as there is no sheet to take it from.")
    return edit.stored.extra("", side or PARTY, None if side else viewer.user_id)
