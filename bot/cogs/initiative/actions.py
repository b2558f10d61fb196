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
    refund: Effect = Effect()  # noqa: RUF009
    """What would take back its effect on the actor."""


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
    given, notes = await _circumstances(edit, actor, action, kind, targets[0], choices)
    sheets = [playable_sheet(people, it) for it in targets]
    roll = partial(
        choices.typed.roll, book, action, playable_sheet(people, actor), sheets, given, edit.dice
    )
    results, own = roll()

    account.is_hidden |= any(it.is_hidden for it in (actor, *targets))
    account.waits = _needs_confirming(edit)
    if choices.maneuver and results[0].grade != "miss":
        rule = CRITICALS.of(edit.viewer.game)
        forced = results[0].grade == "critical" and rule != "never"
        if forced and rule == "confirm":
            [confirmation], _ = roll()
            forced = confirmation.grade != "miss"
        results = [_as_maneuver(account, results[0], choices.maneuver, forced=forced)]
    heading = _heading(actor, action, targets, choices.maneuver, notes)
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
        told = _land(edit, account, actor, target, result, effect)
        account.lines.append(f"{_mark(kind, result)} {' · '.join([start, *told])}")
        account.lines += _working(account, actor, target, result)
    if own != Effect():
        landed = land(people, actor, own)
        account.refund = landed.reversal
        if told := landed.told(actor):
            account.lines.append(f"{bold(actor.name)}: {' · '.join(told)}")
    if kind.is_hostile:
        remember_foe(actor, targets[0])
    names = "" if targets == [actor] else f" on {listed([it.name for it in targets[:5]])}"
    edit.what = f"{actor.name}'s {action.name}{names}"
    edit.is_public = not account.is_hidden
    edit.named_user_ids += tuple(it.owner_id for it in (actor, *targets))


async def _circumstances(
    edit: TrackerEdit,
    actor: Participant,
    action: Action,
    kind: Kind,
    target: Participant,
    choices: Choices,
) -> tuple[Circumstances, list[str]]:
    """With the words for them. Any momentum is spent."""
    people = edit.people
    parts = modifiers(people, actor, action, target)
    if "modifier" in kind.uses:
        parts += if_any("modifier", choices.modifier)
    # A packed group adds the attacker's own skill.
    notes = [it.name if actor.is_secret else f"{it.value:+} {it.name}" for it in parts]
    if "edge" in kind.uses and choices.edge:
        notes.append("advantage" if choices.edge > 0 else "disadvantage")
    extra = await unleash(edit, actor, notes) if choices.unleash else 0
    house_values = house_locations(people.game, people.locations)
    return Circumstances(total(parts), choices.edge, extra, house_values), notes


def _heading(
    actor: Participant, action: Action, targets: list[Participant], maneuver: str, notes: list[str]
) -> str:
    using = f"{plain(maneuver)} with {plain(action.name)}" if maneuver else plain(action.name)
    heading = f"{bold(actor.name)}: {using}"
    if len(targets) == 1 and targets != [actor]:
        heading += f" → {bold(targets[0].name)}"
    return f"{heading} ({plain(', '.join(notes))})" if notes else heading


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
    if who is None:
        return
    effect = as_a_hit(people, who, Effect(harm))
    if effect == Effect() and not maneuver:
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
    told = []
    if effect.harm and not who.is_secret:
        told.append(f"**{effect.harm}** damage")
    if effect.heal and not who.is_secret:
        told.append(f"heals **{effect.heal}**")
    return told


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
    actor: Participant,
    target: Participant,
    result: Result,
    effect: Effect,
) -> list[str]:
    """Unless the account waits for an answer. Gives what the table is told."""
    people = edit.people
    blow = Blow(people.whom(actor), people.whom(target), effect)
    told = []
    if account.action.kind:
        detail = f" ({plain(result.detail)})" if result.detail else ""
        told.append(f"**{plain(result.outcome)}**{detail}")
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
    return told


def _mark(kind: Kind, result: Result) -> str:
    if kind.is_hostile:
        return _MARKS[result.grade]
    if result.effect.heal:
        return "💚"
    return "🎲" if kind.name else "✨"


def _working(
    account: Account, actor: Participant, target: Participant, result: Result
) -> list[str]:
    """The line of arithmetic, without whatever would give a secret NPC's numbers away."""
    steps = list(result.steps)
    if not account.is_hidden:  # A hidden account is for the GM alone.
        if actor.is_secret:
            return []
        if target.is_secret:
            steps = [it for it in steps if "target" not in it.roles]
    if not steps:
        return []
    working = plain(clip(" · ".join(map(str, steps)), 400))
    # A check's total may be all that there is to tell.
    return [working if account.action.kind == CHECK else subtext(working)]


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
