"""An act on its way to the engine, and the account of it that the table gets."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from bot.cogs.initiative.choices import Choices
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.actions import Action
from bot.core.controls import ROW_LENGTH, Control, Row, Style, button, in_rows
from bot.core.messages import Reply
from bot.core.settings import Setting, switch
from bot.core.text import MESSAGE_LIMIT, fit_lines, listed, mention, subtext, width
from bot.play.companies import in_runs
from bot.play.editing import PieceEdit
from bot.play.telling import summary, tell
from rules.combat import legal
from rules.combat.blows import HeldBlow
from rules.combat.budget import Moves
from rules.combat.decisions import Act, AnswerOffer, EndTurn
from rules.combat.events import Abandoned, FightEvent, Paid, Resolved, Withheld
from rules.combat.plugins import Plugin
from rules.combat.state import Combatant
from rules.kit.armoury import Shot, SuitRuined
from rules.kit.maneuvering import Maneuver
from rules.kit.maneuvers import STANDARD_MANEUVERS, CriticalRule
from rules.kit.unleashing import Unleashing
from storage.documents.log import announced_in, note_roll
from storage.documents.pieces import Piece
from storage.features.momentum import POOLS, dice_in_clashes, free_dice
from storage.features.postponed import Sequel
from storage.features.results import ActionResult, Spending, add_result
from storage.viewer import Game

P = TypeVar("P", bound=Plugin)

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

# Their handlers are in modules that import this one.
ANSWER: Action[[int, int, str]] = Action("action.answer")
ASK_AMENDMENT: Action[[int]] = Action("action.ask_amendment")
UNDO: Action[[int, int]] = Action("action.undo")
SPARE_SUIT: Action[[int]] = Action("gear.spare")

ROOM = MESSAGE_LIMIT - 500
_QUESTIONS = {"choice": "Accept the maneuver, or take the damage?", "unconfirmed": "Apply this?"}
_ANSWERS: dict[str, list[tuple[str, str, Style]]] = {
    "choice": [("Accept Maneuver", "accept", "primary"), ("Take Damage", "apply", "danger")],
    "unconfirmed": [("Apply (GM)", "apply", "primary"), ("Dismiss (GM)", "dismiss", "secondary")],
}


@dataclass(slots=True)
class Account:
    """One press, which may be a whole horde's attacks."""

    events: list[FightEvent] = field(default_factory=list)
    name: str = ""
    maneuver: Maneuver | None = None
    spending: Spending | None = None
    remarks: list[str] = field(default_factory=list)
    """Markdown that goes under the events."""
    is_for_table: bool = False
    """Whether the table gets it even if every act in it is a secret."""

    def add(self, later: "Account") -> None:
        """Take in another act by the same actor."""
        spending = later.spending
        if self.spending and spending:
            costs = Counter(self.spending.costs) + Counter(spending.costs)
            spending = replace(spending, costs=dict(costs), turn_before=self.spending.turn_before)
        self.events, self.spending = self.events + later.events, spending

    @property
    def is_private(self) -> bool:
        acts = [
            each for each in self.events if isinstance(each, Resolved) and each.cause == "action"
        ]
        return bool(acts) and not self.is_for_table and all(act.secret for act in acts)

    @property
    def held(self) -> list[HeldBlow]:
        return [event.held for event in self.events if isinstance(event, Withheld)]


async def perform(
    edit: TrackerEdit,
    actor: Combatant,
    moves: Moves,
    targets: Sequence[Combatant],
    how: Choices,
    *,
    shot: Shot | None = None,
    group: Sequence[Combatant] | None = None,
    on_board: bool = False,
    private: bool = False,
    times: int = 1,
) -> Account:
    """Make an act. `group` is whom a volley falls among. A press `on_board` may end the turn."""
    game = edit.viewer.game
    plugins: list[Plugin] = [shot] if shot else []
    plugins += [Unleashing(await _free_momentum(edit, actor))] if how.unleash else []
    if how.maneuver:
        plugins.append(Maneuver(how.maneuver, CRITICALS.of(game), how.typed))
        moves = moves[:1]
    waits = CONFIRM.of(game) and not edit.viewer.may_referee
    act = Act(actor, moves, targets, group, how.modifier, how.edge, tuple(plugins), waits, private)
    act.moved, act.together = how.moved, how.together
    return await carry_through(edit, act, Sequel(on_board, times - 1))


async def carry_through(
    edit: TrackerEdit, act: Act, sequel: Sequel, answer: AnswerOffer | None = None
) -> Account:
    """Play an act, or the `answer` that it waits for, and then its sequel, up to any offer."""
    name = "a routine" if len({move.name for move in act.moves}) > 1 else act.moves[0].name
    actor, account = act.actor, Account(name=name, maneuver=_plugin(act, Maneuver))
    for repeats in range(sequel.repeats, -1, -1):
        turn = edit.tracker.turn if edit.tracker.acting is actor else None
        turn_before = (turn.paid, turn.made, turn.attacks) if turn else None
        events, answer = edit.play(answer or act, replace(sequel, repeats=repeats)), None
        if edit.offer or any(isinstance(event, Abandoned) for event in events):
            account.events, account.maneuver, sequel = account.events + events, None, Sequel()
            break
        spending = await _spend(edit, act, events)
        spending = replace(spending, turn_before=turn_before, ends_turn=sequel.ends_turn)
        account.add(Account(events, spending=spending))
        if legal.hindrance(actor):
            break
    _name_change(edit, act, account)
    uses = frozenset().union(*(move.kind.uses for move in act.moves))
    for word, given in (("modifier", act.modifier), ("edge", act.edge)):
        if given and word not in uses:
            account.remarks.append(
                subtext(f"This action has no use for the {word}, so it was left out.")
            )
    if sequel.ends_turn and not account.held and edit.tracker.acting is actor:
        edit.rule(EndTurn(if_spent=True))
    return account


def _plugin(act: Act, kind: type[P]) -> P | None:
    return next((plugin for plugin in act.plugins if isinstance(plugin, kind)), None)


async def _spend(edit: TrackerEdit, act: Act, events: list[FightEvent]) -> Spending:
    """Empty the pool that an act has unleashed, and return all that it cost."""
    actor, shot, momentum = act.actor, _plugin(act, Shot), 0
    if unleashing := _plugin(act, Unleashing):
        momentum = min(unleashing.pool, await _free_momentum(edit, actor))
        await change_momentum(edit, actor, -momentum, f"{actor.name} unleashing momentum")
    costs: Counter[str] = Counter()
    for paid in (each for each in events if isinstance(each, Paid) and each.who is actor):
        costs.update(paid.costs)
    # What a combatant has spent is stored apart from the tracker, but is part of the fight.
    edit.is_step |= bool(actor.number and (costs or momentum or shot))
    gun = (shot.weapon, shot.charges) if shot else ("", 0)
    whom, revision = edit.fight.whom(actor), edit.tracker.revision
    return Spending(whom, dict(costs), momentum, *gun, turn_revision=revision)


def _name_change(edit: TrackerEdit, act: Act, account: Account) -> None:
    """Give the log its words for an act, and say who may read them."""
    actor, is_private = act.actor, account.is_private
    results = (each for each in account.events if isinstance(each, Resolved))
    reached = list(dict.fromkeys(each.who for each in results if is_private or not each.secret))
    if not reached:
        is_unseen = bool(act.targets) and all(target.hidden for target in act.targets)
        is_private = act.private or actor.hidden or is_unseen
    others = [each.name for each in reached if each is not actor and each.name][:5]
    owned = account.name.removeprefix("an ").removeprefix("a ")
    edit.what = f"{actor.name}'s {owned}" if actor.name else account.name
    edit.what += f" on {listed(others)}" if others else ""
    edit.is_public = not is_private
    edit.named_user_ids += tuple(each.owner_id for each in (actor, *reached))


async def change_momentum(edit: TrackerEdit, who: Combatant, gained: int, what: str) -> None:
    pools, game = await edit.include(PieceEdit(POOLS)), edit.viewer.game
    pool = edit.stored.pool_of(who)
    left = pools.value.with_dice(game, pool, pools.value.dice_of(game, pool) + gained)
    edit.stored.pools = replace(left, changed_by_user_id=edit.viewer.user_id)
    pools.change(edit.stored.pools, what)


async def _free_momentum(edit: TrackerEdit, actor: Combatant) -> int:
    game, stored = edit.viewer.game, edit.stored
    in_clashes, _ = await dice_in_clashes(edit.session, game)
    return free_dice(game, stored.pools, stored.pool_of(actor), in_clashes)


async def keep(
    edit: TrackerEdit,
    account: Account,
    buttons: Row = (),
    undo: Callable[[int], Control] | None = None,
) -> Reply:
    """Store the result, and return the message that tells it.

    `buttons` go under its own. `undo` is given the log's entry, and stands in for the usual button.
    While the act waits for an offer's answer, the message is empty.
    """
    if edit.offer and not account.events:
        return Reply("")
    account.remarks += await edit.roll_tables()
    # The entry is written once, if all is known by then.
    if (pressed := edit.interaction.message) and pressed.id == edit.piece.message_id:
        announced_in(edit.session, pressed.id)
    if any(isinstance(each, Resolved) and each.move.kind.name for each in account.events):
        note_roll(edit.session)
    entry_id = await edit.log()
    result = _result_of(edit, account, entry_id)
    piece = None
    if result.journal or result.held:
        piece = await add_result(edit.session, edit.viewer.game.id, result)
    own = controls(piece, edit.viewer.game) if piece else []
    if undo or piece or not edit.tracker.ended:
        own.append(undo(entry_id) if undo else undo_button(entry_id, piece))
    question, deciders = question_of(result, edit.viewer.game)
    ending = "\n".join(filter(None, [fit_lines(account.remarks, ROOM // 2), question]))
    text = words_for(edit, account.events, ROOM - width(ending), private=account.is_private)
    edit.account = "" if account.is_private else text
    if account.is_private and not edit.viewer.is_gm:  # They read it with the board.
        text = ""
    pings = [each for each in deciders if each != edit.viewer.user_id]
    rows = [own, *suit_rows(account.events), buttons]
    return Reply(f"{text}\n{ending}".strip(), rows=rows, pings=pings)


def words_for(edit: TrackerEdit, events: list[FightEvent], room: int, *, private: bool) -> str:
    """Tell events in full, or without their workings, or else in brief. The GM gets the rest."""
    telling, is_whole = tell(events), private and edit.viewer.is_gm
    lines = telling.whole if is_whole else telling.table
    if private:  # What the table sees of it goes with the board.
        edit.news[:0] = telling.table
    if not is_whole:
        edit.for_gm += telling.for_gm
    if width("\n".join(lines)) > room:
        telling = tell(events, workings=False)
        lines = telling.whole if is_whole else telling.table
    is_mixed = len(runs := in_runs(events)) > 1
    for parts in (runs, [events]):
        if width("\n".join(lines)) > room:
            lines = [
                line for part in parts for line in summary(part, is_gm=is_whole, naming=is_mixed)
            ]
    return fit_lines(lines, room)


def question_of(result: ActionResult, game: Game) -> tuple[str, tuple[int, ...]]:
    """Return what a result waits for, and who can answer."""
    if not result.waits:
        return "", ()
    defender = result.held[0].target.user_id if result.stage == "choice" else None
    deciders = ((defender,) if defender else game.gm_ids)[:10]
    return " ".join([_QUESTIONS[result.stage], *map(mention, deciders)]), deciders


def controls(piece: Piece[ActionResult], game: Game) -> list[Control]:
    result = piece.value
    answers = list(_ANSWERS.get(result.stage, ()))
    is_made_up = result.maneuver and result.maneuver not in STANDARD_MANEUVERS
    if is_made_up and result.held and game.gm_ids and result.stage in ("choice", "landed"):
        answers.append(("Veto (GM)", "veto", "secondary"))
    own = [
        button(label, ANSWER.id(piece.id, piece.revision, how), style)
        for label, how, style in answers
    ]
    known = (
        entry
        for entry in result.journal
        if not (result.is_told and entry.is_secret) or entry.target.user_id
    )
    if any(entry.is_result for entry in known) and not result.waits:
        own.append(button("Amend", ASK_AMENDMENT.id(piece.id)))
    return own


def undo_button(entry_id: int, piece: Piece[ActionResult] | None) -> Control:
    return button("Undo (GM)", UNDO.id(entry_id, piece.id if piece else 0))


def suit_rows(events: list[FightEvent]) -> list[Row]:
    wearers = [each.who.character_id for each in events if isinstance(each, SuitRuined)]
    overrules = [
        button("Suit holds (GM)", SPARE_SUIT.id(each or 0)) for each in dict.fromkeys(wearers)
    ]
    return in_rows(overrules[: 2 * ROW_LENGTH])


def _result_of(edit: TrackerEdit, account: Account, entry_id: int) -> ActionResult:
    journal, held = edit.stored.new_entries(), tuple(account.held)
    result = ActionResult(
        account.name, "landed", journal, held, (entry_id,), is_told=not account.is_private
    )
    if held:
        result = replace(result, stage="unconfirmed", spending=account.spending)
    if (maneuver := account.maneuver) and maneuver.ordinary:
        result = replace(result, maneuver=maneuver.name, working=maneuver.working)
        if maneuver.stage == "choice":
            return replace(result, stage="choice")
        if not held and account.spending:
            target = next(each.who for each in account.events if isinstance(each, Resolved))
            ordinary = HeldBlow(account.spending.actor, edit.fight.whom(target), maneuver.ordinary)
            return replace(result, held=(ordinary,))
    return result
