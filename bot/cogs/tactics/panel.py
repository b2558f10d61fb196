"""The GM's private panel: two menus describe the fight, and buttons offer the answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import Control, button, in_rows, menu, option
from bot.core.messages import Reply
from bot.core.replies import embed_of, update
from bot.core.text import bold
from bot.play.editing import PieceEdit, editing
from rules.autopilot.forecast import Ranked
from rules.kit import tactics
from rules.kit.playbook import ASSETS, BY_KEY, SITUATIONS, Tactic
from rules.kit.tactics import Plan
from storage.documents.pieces import Piece
from storage.features.tactics import PLANS

_OFFERS_SHOWN = 6


def panel(piece: Piece[Plan], news: str = "", ranking: Sequence[Ranked] = ()) -> Reply:
    plan, chances = piece.value, {each.tactic: each for each in ranking}
    offers = list(chances) or tactics.offers(plan)[:_OFFERS_SHOWN]
    now = plan.tactic
    lines = [f"Now: **{_marked(now)}**", now.effect] if now else ["No tactic yet."]
    if plan.is_stale:
        lines.append(f"⏳ Kept for {plan.rounds} rounds. Time for a change?")
    if not offers:
        lines.append("Say what the party is doing, and I will offer answers.")
    embed = embed_of(f"Tactics · {piece.name}", lines, colours.SECRET)
    for tactic in offers:
        wins = f" · wins {chance_text(*chances[tactic][1:])}" if chances else ""
        embed.add_field(name=_marked(tactic) + wins, value=tactic.effect, inline=False)
    if any(it and it.house for it in (plan.tactic, *offers)):
        embed.set_footer(text="† Ringside's own tactic")
    buttons = [button(it.name, _choose.id(piece.id, it.key), "primary") for it in offers]
    if plan.tactic:
        buttons.append(button("Undo", _undo.id(piece.id, piece.revision)))
    return Reply(
        news,
        [embed],
        [
            [_several("The party is…", _set_situations.id(piece.id), SITUATIONS, plan.situations)],
            [_several("The NPCs have…", _set_assets.id(piece.id), ASSETS, plan.assets)],
            *in_rows(buttons, 3),
        ],
    )


def chance_text(chance: float, margin: float) -> str:
    return f"{chance:.0%} (give or take {round(100 * margin)})"


def _marked(tactic: Tactic) -> str:
    return f"{tactic.name} †" if tactic.house else tactic.name


def _several(
    prompt: str, custom_id: str, labels: Mapping[str, str], picked: Sequence[str]
) -> Control:
    options = [option(label, key, chosen=key in picked) for key, label in labels.items()]
    return menu(prompt, custom_id, options, fewest=0, most=len(options))


async def step_back(interaction: Interaction, edit: PieceEdit[Plan]) -> Reply:
    async with editing(interaction, edit):
        tactic_name = await edit.undo()
    return panel(edit.piece, f"↩️ Took back {bold(tactic_name)}.")


@action("tactics.situations")
async def _set_situations(interaction: Interaction, plan_id: int) -> None:
    async with editing(interaction, PieceEdit(PLANS, plan_id)) as edit:
        edit.change(replace(edit.value, situations=tuple(chosen(interaction))))
    await update(interaction, panel(edit.piece))


@action("tactics.assets")
async def _set_assets(interaction: Interaction, plan_id: int) -> None:
    async with editing(interaction, PieceEdit(PLANS, plan_id)) as edit:
        edit.change(replace(edit.value, assets=tuple(chosen(interaction))))
    await update(interaction, panel(edit.piece))


@action("tactics.choose")
async def _choose(interaction: Interaction, plan_id: int, key: str) -> None:
    async with editing(interaction, PieceEdit(PLANS, plan_id)) as edit:
        edit.change(tactics.choose(edit.value, BY_KEY[key]), BY_KEY[key].name)
    await update(interaction, panel(edit.piece))


@action("tactics.undo")
async def _undo(interaction: Interaction, plan_id: int, revision: int) -> None:
    edit = PieceEdit(
        PLANS, plan_id, revision, stale="That panel is out of date. Use /tactics undo."
    )
    await update(interaction, await step_back(interaction, edit))
