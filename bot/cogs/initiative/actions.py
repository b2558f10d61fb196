"""Using an action: rolling it, paying for it, landing it, and telling the table."""

from dataclasses import dataclass, field, replace
from functools import partial

from bot.cogs.initiative.offers import Choices, foes_of, modifiers
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.settings import Setting, switch
from bot.core.text import bold, clip, counted, listed, plain, subtext
from bot.play.editing import PieceEdit
from bot.play.harm import as_a_hit, land, playable_sheet
from bot.play.participants import Participant, Participants
from bot.play.percentile import house_locations
from bot.play.sheets import require_rulebook
from bot.play.targets import Target
from rules.clash import momentum
from rules.kit.percentile import if_any, total
from rules.kit.tactics import is_volley
from rules.maneuvers import CriticalRule, condition_of
from rules.randomness import pick
from rules.refusal import Refusal
from rules.rulebooks.acting import Effect, Result, combined
from rules.rulebooks.linking import Circumstances
from rules.rulebooks.model import CHECK, Kind
from rules.rulebooks.sheet import Action, stat_key
from rules.rulebooks.tactics import attack_kind
from storage.features.character_sheets import Blow, Whom
from storage.features.momentum import POOLS, dice_in_clashes, free_dice

CONFIRM = switch(
    "initiative.confirm",
    "Initiative",
    "Confirm results",
    "Players' actions change nothing until the GM applies them",
)
CRITICALS: Setting[CriticalRule] = Setting(
    "maneuver.criticals",
    "Maneuvers",
    "Criticals",
    "Whether a critical makes a maneuver happen without the defender's say",
    {"force": "Force it", "confirm": "Need a confirming roll", "never": "Never force it"},
    "force",
)

_MARKS = {"miss": "▫️", "hit": "💥", "critical": "🌟"}


@dataclass(slots=True)
class Account:
    """One press, which may be a whole horde's attacks."""

    action: Action
    lines: list[str] = field(default_factory=list)
    """Markdown. Workings are in small text, and are the first to go if there is no room."""
    blows: list[Blow] = field(default_factory=list)
    waits: bool = False
    """For the GM to confirm, or with a `maneuver` for the defender to choose."""
    maneuver: str = ""
    is_hidden: bool = False


async def use_action(
    edit: TrackerEdit,
    account: Account,
    actor: Participant,
    targets: list[Participant],
    choices: Choices,
) -> None:
    people, action = edit.people, account.action
    book = require_rulebook(people.book, edit.viewer)
    kind = book.kind_of(action)
    _check(people, actor, action, kind, targets, choices)
    if not action.area and is_volley(people.tactic(actor), attack_kind(action)):
        targets = [pick(edit.dice, foes_of(people, actor) or targets)]
    parts = modifiers(people, actor, action, targets[0]) + if_any(
        "modifier", choices.modifier * ("modifier" in kind.uses)
    )
    notes = [f"{it.value:+} {it.name}" for it in parts]
    if "edge" in kind.uses and choices.edge:
        notes.append("advantage" if choices.edge > 0 else "disadvantage")
    extra = await unleash(edit, actor, notes) if choices.unleash else 0
    house_values = house_locations(people.game, people.locations)
    given = Circumstances(total(parts), choices.edge, extra, house_values)
    sheet, sheets = playable_sheet(people, actor), [playable_sheet(people, it) for it in targets]
    roll = partial(choices.typed.roll, book, action, sheet, sheets, given, edit.dice)
    results, own = roll()

    account.is_hidden |= any(it.is_hidden for it in (actor, *targets))
    account.waits = _needs_confirming(edit)
    is_alone = targets == [actor]
    at = "" if is_alone or len(targets) > 1 else f" → {bold(targets[0].name)}"
    using = f"{plain(choices.maneuver)} with " * bool(choices.maneuver) + plain(action.name)
    heading = f"{bold(actor.name)}: {using}{at}" + f" ({plain(', '.join(notes))})" * bool(notes)
    if choices.maneuver and results[0].grade != "miss":
        forced = results[0].grade == "critical" and CRITICALS.of(edit.viewer.game) != "never"
        if forced and CRITICALS.of(edit.viewer.game) == "confirm":
            forced = roll()[0][0].grade != "miss"
        results = [_as_maneuver(account, results[0], choices.maneuver, forced=forced)]
    if len(targets) > 1:
        account.lines.append(f"🎯 {heading}")
    for target, result in zip(targets, results, strict=True):
        effect = result.effect
        is_hit = result.grade != "miss" and (effect.harm or stat_key(kind.name) == "attack")
        if is_hit and (account.maneuver or not choices.maneuver):
            effect = as_a_hit(people, target, effect)
        if target == actor and not account.waits:
            effect, own = combined([effect, own]), Effect()
        start = heading if len(targets) == 1 else bold(target.name)
        _land(edit, account, start, actor, target, result, effect)
    if own != Effect() and (told := land(people, actor, own).told(actor)):
        account.lines.append(f"{bold(actor.name)}: {' · '.join(told)}")
    if kind.is_hostile:
        remember_foe(actor, targets[0])
    names = "" if is_alone else f" on {listed([it.name for it in targets[:5]])}"
    edit.what, edit.is_public = f"{actor.name}'s {action.name}{names}", not account.is_hidden
    edit.named_user_ids += tuple(it.owner_id for it in (actor, *targets))


def land_hit(
    edit: TrackerEdit,
    account: Account,
    actor: Participant | None,
    target: Target,
    harm: int,
    maneuver: str = "",
) -> None:
    """For an attack that was rolled outside the rulebook."""
    people, who = edit.people, target.who
    has_points = who and who.combatant and who.combatant.hp is not None
    if harm and target.is_secret and not (has_points or maneuver):
        edit.for_gm.append(f"🩸 {bold(target.name)} takes {harm} after Toughness and armour.")
    if who is None or (
        (effect := as_a_hit(people, who, Effect(harm))) == Effect() and not maneuver
    ):
        return
    blow = Blow(people.whom(actor) if actor else Whom(), people.whom(who), effect)
    account.maneuver, account.waits = maneuver, bool(maneuver) or _needs_confirming(edit)
    if not account.waits:
        landed = land(people, who, effect)
        if (told := landed.told(who)) and not who.is_hidden and (who.combatant or who.owner_id):
            account.lines.append(f"🩸 {bold(who.name)}: {' · '.join(told)}")
        if landed.reversal == Effect():
            return
        blow = replace(blow, reversal=landed.reversal)
    account.blows.append(blow)
    edit.keeps_tracker &= not has_points
    edit.what, edit.is_public = edit.what or "a hit", True
    edit.named_user_ids += (who.owner_id,)


def remember_foe(actor: Participant, target: Participant) -> None:
    if actor.combatant and target.combatant and not target.is_hidden:
        actor.combatant.foe = target.combatant.number


def _needs_confirming(edit: TrackerEdit) -> bool:
    return CONFIRM.of(edit.viewer.game) and not edit.viewer.may_referee


def _check(
    people: Participants,
    actor: Participant,
    action: Action,
    kind: Kind,
    targets: list[Participant],
    choices: Choices,
) -> None:
    if people.is_down(actor) and kind.is_hostile:
        raise Refusal(f"{actor.name} is down.")
    if not targets:
        raise Refusal(f"{action.name} needs a target, and no foe is standing. Pick one.")
    if (choices.maneuver or choices.unleash) and (not kind.harms or len(targets) > 1):
        raise Refusal("A maneuver or momentum needs an attack on one target.")


def effect_text(effect: Effect, who: Participant) -> list[str]:
    if who.is_secret:
        return []
    return [f"**{effect.harm}** damage"] * bool(effect.harm) + [f"heals **{effect.heal}**"] * bool(
        effect.heal
    )


def _as_maneuver(account: Account, result: Result, maneuver: str, *, forced: bool) -> Result:
    """The damage stays unseen until the defender has chosen."""
    result = replace(result, steps=result.steps[: result.deciding], unresisted=result.effect.harm)
    if forced:
        return replace(result, effect=Effect(gives=(condition_of(maneuver),)), unresisted=0)
    account.maneuver, account.waits = maneuver, True
    return result


def _land(
    edit: TrackerEdit,
    account: Account,
    start: str,
    actor: Participant,
    target: Participant,
    result: Result,
    effect: Effect,
) -> None:
    people, kind = edit.people, account.action.kind
    blow = Blow(people.whom(actor), people.whom(target), effect)
    told = [
        f"**{plain(result.outcome)}**" + f" ({plain(result.detail)})" * bool(result.detail)
    ] * bool(kind)
    if not account.maneuver:
        told += effect_text(effect, target)
        if result.unresisted != effect.harm and not target.is_secret:
            cause = "resistance" if effect.harm < result.unresisted else "vulnerability"
            told.append(f"{result.unresisted} before {cause}")
    if not account.waits:
        landed = land(people, target, effect, actor, account.action)
        told += landed.told(target)
        blow = replace(blow, reversal=landed.reversal)
    elif not account.maneuver:
        told += [plain(it.condition) for it in effect.gives]
    if effect != Effect() or account.maneuver:
        account.blows.append(blow)
    is_blow = people.book and people.book.kind_of(account.action).is_hostile
    mark = _MARKS[result.grade] if is_blow else "💚" if effect.heal else "🎲" if kind else "✨"
    account.lines.append(f"{mark} {' · '.join([start, *told])}")
    steps = [
        it
        for it in result.steps
        if account.is_hidden or not (target.is_secret and "target" in it.roles)
    ]
    if steps and (account.is_hidden or not actor.is_secret):
        working = plain(clip(" · ".join(map(str, steps)), 400))
        # A check's total may be all that there is to tell.
        account.lines.append(working if kind == CHECK else subtext(working))


async def unleash(edit: TrackerEdit, actor: Participant, notes: list[str]) -> int:
    """Spends their momentum, and gives what it adds to the harm."""
    pools, game = await edit.include(PieceEdit(POOLS)), edit.viewer.game
    held, _ = await dice_in_clashes(edit.session, game)
    free = free_dice(game, pools.value, actor.pool, held)
    rolled = momentum.unleash(actor.name, free, edit.dice)
    left = pools.value.with_dice(game, actor.pool, pools.value.dice_of(game, actor.pool) - free)
    edit.people.pools = replace(left, changed_by_user_id=edit.viewer.user_id)
    pools.change(edit.people.pools, f"{actor.name} unleashing momentum")
    notes.append(f"🔥 unleashes {counted(free, 'die', 'dice')} for +{rolled.total}")
    return rolled.total
