"""A campaign fighter's later skill points: the GM awards them and the player spends them."""

from dataclasses import replace
from functools import partial

from bot.cogs.fighter import card, scores
from bot.cogs.fighter.fighter_edit import FighterEdit
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import announce, update
from bot.core.text import bold, counted
from bot.core.transactions import reading
from bot.play.character_panel import open_controlled
from bot.play.editing import editing
from rules.mma.builds import MAX_SKILL_POINTS
from rules.mma.tables import TECHNIQUES
from rules.mma.typed_sheets import label
from rules.refusal import Refusal
from storage.engine.database import Stale
from storage.features.fighters import GameFighter, load_fighter
from storage.viewer import Viewer


def award(edit: FighterEdit, points: int) -> None:
    """Fewer than none takes points back, and with them any advances that they had bought."""
    _require_campaign(fighter := edit.fighter)
    edit.viewer.require_referee("award skill points")
    name, had = fighter.character.name, fighter.career.earned_points
    room = MAX_SKILL_POINTS - fighter.built.skill_points - had
    if points < -had or points > max(0, room):
        raise Refusal(f"{name} can gain at most {max(0, room)} skill points, or lose {had}.")
    fighter = _with(fighter, earned_points=had + points)
    refunded = fighter.training_left < 0
    fighter = _with(fighter, advances={} if refunded else fighter.advances)
    edit.update("awarding skill points", earned_points=had + points, advances=fighter.advances)
    news = (
        f"{bold(name)} {'loses' if points < 0 else 'gains'} {counted(abs(points), 'skill point')}"
    )
    reset = " Their advances are undone." if refunded else ""
    edit.news = f"{news} and has {card.training_left(fighter)} with `/fighter train`.{reset}"


def opening_panel(viewer: Viewer, fighter: GameFighter) -> Reply:
    _require_campaign(fighter)
    if not fighter.career.earned_points:
        raise Refusal(
            f"{fighter.character.name} has earned no skill points in this game. "
            "The GM awards them with the points option of /fighter train."
        )
    return _panel(viewer, fighter, _plan_of(fighter), TECHNIQUES[0])


def _require_campaign(fighter: GameFighter) -> None:
    if fighter.built.build != "campaign":
        raise Refusal(
            f"Only campaign fighters train, and {fighter.character.name} has a "
            f"{fighter.built.budget.name} build. Change it with /fighter edit."
        )


def _with(fighter: GameFighter, **fields: object) -> GameFighter:
    return replace(fighter, career=fighter.career.model_copy(update=fields))


# Until it is saved, a plan lives in the custom ids: one hex digit of advances for each technique.


def _plan_of(fighter: GameFighter) -> str:
    return "".join(f"{fighter.advances.get(technique, 0):x}" for technique in TECHNIQUES)


def _following(fighter: GameFighter, plan: str) -> GameFighter:
    return _with(fighter, advances={it: int(n, 16) for it, n in zip(TECHNIQUES, plan, strict=True)})


def _floor(viewer: Viewer, fighter: GameFighter, key: str) -> int:
    """Saved advances are for good, unless the GM takes them back."""
    return (fighter.built.sheet if viewer.may_referee else fighter.fresh_sheet).skill(key)


def _panel(viewer: Viewer, fighter: GameFighter, plan: str, focus: str) -> Reply:
    planned, character_id = _following(fighter, plan), fighter.character.id
    sheet, cap = planned.fresh_sheet, planned.technique_cap
    summary = f"**{card.training_left(planned)}.** No technique above {cap}."
    gauges = scores.gauges(sheet, TECHNIQUES, focus)
    embed = card.titled(f"Training {fighter.character.name}", gauges)
    embed.add_field(name="Points", value=summary)
    top = min(cap, sheet.skill(focus) + planned.training_left)
    stepper = scores.stepper(
        {technique: sheet.skill(technique) for technique in TECHNIQUES},
        focus,
        range(_floor(viewer, fighter, focus), top + 1),
        _focus.id(character_id, plan),
        partial(_step.id, character_id, plan),
    )
    saved = _plan_of(fighter)
    save = button("Save", _save.id(character_id, plan, saved), "success", disabled=plan == saved)
    return Reply(embeds=[embed], rows=[*stepper, [save]])


async def _trainee(interaction: Interaction, character_id: int) -> tuple[GameFighter, Viewer]:
    async with reading(interaction) as (session, viewer):
        character = await open_controlled(session, viewer, character_id)
        fighter = await load_fighter(session, viewer.game.id, character)
    _require_campaign(fighter)
    return fighter, viewer


@action("fighter.train_focus")
async def _focus(interaction: Interaction, character_id: int, plan: str) -> None:
    fighter, viewer = await _trainee(interaction, character_id)
    await update(interaction, _panel(viewer, fighter, plan, chosen(interaction)[0]))


@action("fighter.train_step")
async def _step(
    interaction: Interaction, character_id: int, plan: str, key: str, score: int
) -> None:
    fighter, viewer = await _trainee(interaction, character_id)
    levels = f"{max(0, score - fighter.built.sheet.skill(key)):x}"
    plan = "".join(levels if it == key else n for it, n in zip(TECHNIQUES, plan, strict=True))
    await update(interaction, _panel(viewer, fighter, plan, key))


@action("fighter.train_save")
async def _save(interaction: Interaction, character_id: int, plan: str, saved: str) -> None:
    async with editing(interaction, FighterEdit(character_id)) as edit:
        fighter, viewer = edit.fighter, edit.viewer
        _require_campaign(fighter)
        trained = _following(fighter, plan)
        before, after = fighter.fresh_sheet, trained.fresh_sheet
        unlearns = any(after.skill(it) < _floor(viewer, fighter, it) for it in TECHNIQUES)
        if saved != _plan_of(fighter) or trained.training_left < 0 or unlearns or before == after:
            raise Stale("That training is out of date, so nothing changed. Use /fighter train.")
        edit.update("training", advances=trained.advances)
    changes = ", ".join(
        f"{label(it)} {before.skill(it)} → {after.skill(it)}"
        for it in TECHNIQUES
        if before.skill(it) != after.skill(it)
    )
    await update(interaction, Reply(embeds=[card.fighter_card(trained)]))
    if not fighter.character.is_npc:
        await announce(interaction, f"{bold(fighter.character.name)} trains: {changes}.")
