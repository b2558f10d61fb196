"""Percentile attacks with any weapon, under both sides' tactics."""

from dataclasses import dataclass, replace

from bot.cogs.initiative import TrackerEdit, find_actor, follow
from bot.cogs.tactics.sides import defending_tactic, find_plan, plan_for, usual_plan
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import Control, button, in_rows
from bot.core.replies import Reply, announce, update, whisper
from bot.core.text import MESSAGE_LIMIT, bold, paginate, subtext
from bot.play import percentile
from bot.play.editing import PieceEdit, editing
from bot.play.harm import ruined_suit
from bot.play.percentile import figures_of
from bot.play.targets import Target, aim_at, with_participant
from rules.kit import gear, tactics
from rules.kit.attacks import Attack, attack
from rules.kit.percentile import if_any
from rules.kit.playbook import Tactic
from rules.kit.tactics import Plan
from rules.refusal import Refusal
from rules.rulebooks.characters import has_stat, value_of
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
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer = edit.session, edit.viewer
        if not order.skill:
            order = await _from_sheet(edit, order)
        piece = await ATTACK_ORDERS.add(
            session, viewer.game.id, order, name=None, audience="owner", owner_id=viewer.user_id
        )
        rolled = await _roll(edit, piece)
    if rolled.receipt:
        await whisper(interaction, rolled.receipt)
    for page in rolled.account:
        await announce(interaction, page)
    await follow(interaction, edit)


async def _from_sheet(edit: TrackerEdit, order: AttackOrder) -> AttackOrder:
    """The skill of whoever is up, or of the viewer's own character."""
    book, stat = edit.people.book, "WS" if order.kind == "melee" else "BS"
    if book:
        sheet = edit.people.sheet(await find_actor(edit.session, edit.viewer, edit.people, ""))
        if has_stat(book, sheet, stat):
            return replace(order, skill=value_of(book, sheet, stat, edit.dice))
    raise Refusal(f"Give the skill, as there is no sheet with a {stat} to take it from.")


@action("tactics.again")
async def _attack_again(interaction: Interaction, order_id: int, revision: int) -> None:
    edit = PieceEdit(ATTACK_ORDERS, order_id, revision, gm_only="attack for the NPCs")
    async with editing(interaction, edit):
        saved = replace(edit.piece, revision=revision + 1)
        tracker = await edit.include(TrackerEdit(optional=True))
        rolled = await _roll(tracker, saved)
    await update(interaction, rolled.receipt or "Rolled.")
    for page in rolled.account:
        await announce(interaction, page)
    await follow(interaction, tracker)


async def _roll(edit: TrackerEdit, piece: Piece[AttackOrder]) -> _Rolled:
    session, viewer, dice, order = edit.session, edit.viewer, edit.dice, piece.value
    edit.keeps_tracker = True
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
        target = await with_participant(session, viewer, edit.people, target)
        theirs = await defending_tactic(session, viewer, target, from_party=is_party)
        parts = tactics.chance_parts(order.skill, order.kind, ours, theirs, climbing=order.climbing)
        made = attack(
            dice,
            parts + if_any("modifier", order.modifier),
            figures,
            damage=order.damage,
            extra_damage=tactics.damage_parts(order.kind, ours),
            defence=target.soak,
        )
        results.append(_result(order, target, made, ours))
        if harm := percentile.wounds(made):
            edit.what, edit.is_public = "a hit" * bool(target.who) or edit.what, True
            results += edit.wound(target, harm)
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
    made = percentile.unsoaked(made) if target.is_secret else made
    at = f" at {bold(target.name)}" if target.name else ""
    working = f"To hit: {percentile.rolled(made.check)} ({percentile.chance_sum(made)})"
    if made.hit and made.hit.damage:
        working += f" · damage {percentile.damage_sum(made.hit.damage)}"
        working += ", before Toughness" * (target.is_secret or target.soak.toughness is None)
    elif made.hit:
        working += "".join(
            f" · +{it.value} damage" for it in tactics.damage_parts(order.kind, tactic)
        )
    return f"{_VERBS[order.kind]}{at}: {percentile.outcome(made)}.\n{subtext(working)}"


def _receipt(piece: Piece[AttackOrder], tactic: Tactic | None) -> Reply:
    text = f"Rolled under {bold(tactic.name)}." if tactic else "Rolled with no tactic."
    again = button("Attack again", _attack_again.id(piece.id, piece.revision), "primary")
    return Reply(text, rows=[[again]])
