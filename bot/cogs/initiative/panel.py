"""The private panel: the whole order as this viewer may see it, and one combatant's controls."""

from dataclasses import replace

from bot.cogs.initiative import asking, board, board_message, operations, results
from bot.cogs.initiative.forms import (
    amount_fields,
    order_fields,
    picked_squad,
    squad_field,
    typed_amount,
    typed_zones,
    zone_fields,
)
from bot.cogs.initiative.gm_controls import gm_controls
from bot.cogs.initiative.naming import handle_of
from bot.cogs.initiative.rendering import details, line_text, order_embed
from bot.cogs.initiative.tracker_edit import TrackerEdit, current_fight, may_play, with_handle
from bot.core import colours
from bot.core.actions import action, chosen, filled, filled_all
from bot.core.base import Interaction
from bot.core.controls import (
    MENU_LIMIT,
    Control,
    Row,
    button,
    in_rows,
    menu,
    menu_field,
    option,
    page_count,
    text_field,
)
from bot.core.messages import Reply
from bot.core.replies import has_whispered, show_form, update, whisper
from bot.core.text import DESCRIPTION_LIMIT, MESSAGE_LIMIT, clip, fit_lines
from bot.core.transactions import reading
from bot.play.editing import editing
from bot.play.forecasts import FORECAST
from rules.combat.state import Combatant, Secrecy, Tracker
from rules.combat.stats import MAX_TAG
from rules.combat.view import CombatantView, view_of
from rules.refusal import Refusal
from rules.typed_numbers import whole_number
from storage.features.combat import StoredFight
from storage.viewer import Viewer

_PAGE = 20
_MOST_REMINDERS = 3
_MOVED_ON = "The tracker has changed since, so nothing was undone. Press Refresh to see how."


async def send_panel(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        stored = await current_fight(session, viewer)
        waiting = await results.waiting_results(session, viewer)
    assert stored.piece
    await whisper(interaction, _panel(stored, stored.piece.revision, viewer))
    for piece in waiting[-_MOST_REMINDERS:]:
        await whisper(interaction, results.reminder(piece, viewer))
    if (question := stored.tracker.question) and asking.may_answer(
        viewer, stored.tracker, question
    ):
        await whisper(interaction, replace(asking.offer_message(stored), pings=()))
    lines, rows = gm_controls(stored.fight, viewer.game.id, (), between_turns=viewer.is_gm)
    if rows:
        await whisper(interaction, Reply(fit_lines(lines, MESSAGE_LIMIT), rows=rows))
    await board.restore_if_deleted(interaction.client, viewer.game, stored.piece)


action(board_message.DETAILS)(send_panel)


def _panel(
    stored: StoredFight,
    revision: int,
    viewer: Viewer,
    page: int = 0,
    handle: str = "",
    text: str = "",
) -> Reply:
    view = view_of(stored.fight, secrets=viewer.may_see("gm"))
    handles = [handle_of(line.label) for line in view.lines]
    pages = page_count(len(handles), _PAGE)
    page = handles.index(handle) // _PAGE if handle in handles else page % pages
    lines = view.lines[page * _PAGE : (page + 1) * _PAGE]
    texts = [line_text(line) for line in lines]
    if len("\n".join(texts).encode()) > DESCRIPTION_LIMIT:
        texts = [clip(it, DESCRIPTION_LIMIT // len(texts) - 1) for it in texts]

    rows: list[Row] = []
    own = {
        handle_of(it.label): it
        for it in lines
        if viewer.may_referee or stored.tracker.is_played_by(viewer.user_id, it.owner_id)
    }
    if own:
        options = [
            option(it.label, key, " · ".join(details(it)), chosen=key == handle)
            for key, it in own.items()
        ]
        rows.append([menu("Pick a combatant…", _pick.id(page), options)])
    if handle in own:
        who = with_handle(stored.tracker, viewer, handle)
        controls = _combatant_controls(own[handle], handle, viewer)
        controls[-1:-1] = _squad_controls(stored.tracker, who, handle, viewer)
        rows += in_rows(controls, max(3, -(-len(controls) // 2)))
    general = [button("Refresh", _turn_page.id(page))]
    if pages > 1:
        general.append(button(f"More ({page + 1}/{pages})", _turn_page.id(page + 1)))
    if viewer.may_referee and any(it.down and it.owner_id is None for it in view.lines):
        general.append(button("Remove fallen NPCs", _remove_fallen.id()))
    if viewer.is_gm:
        general.append(button("Undo", _undo.id(revision)))
    tools = [button("Zones…", _ask_zones.id())] * viewer.may_referee
    if viewer.is_gm and view.refereed:
        tools.append(
            button("Forecast", FORECAST.id(viewer.game.id, "fight", stored.tracker.fight, ""))
        )
    return Reply(text, [order_embed(view, texts, colours.SECRET)], [*rows, general, tools])


def _squad_controls(tracker: Tracker, who: Combatant, handle: str, viewer: Viewer) -> list[Control]:
    controls = []
    if viewer.is_gm and who.hidden and (count := len(_hidden_squad(tracker, who))) > 1:
        controls.append(button(f"Reveal all {count}", _reveal_squad.id(handle)))
    if viewer.may_referee and (tracker.ground or (viewer.is_gm and tracker.track)):
        controls.append(
            button("Place, orders…" if tracker.ground else "Orders…", _ask_orders.id(handle))
        )
    if viewer.is_gm and tracker.track and not who.owner_user_id:
        by_hand = not who.orders.by_hand
        controls.append(
            button("Play by hand" if by_hand else "Autopilot", _by_hand.id(handle, by_hand))
        )
    elif who.owner_user_id == viewer.user_id and tracker.track:
        is_away = tracker.player_of(viewer.user_id) != viewer.user_id
        controls.append(
            button("I am back" if is_away else "Autopilot", _lend.id(handle, not is_away))
        )
    return controls


def _hidden_squad(tracker: Tracker, who: Combatant) -> list[Combatant]:
    return [each for each in tracker.squad_of(who) if each.hidden]


def _combatant_controls(line: CombatantView, handle: str, viewer: Viewer) -> list[Control]:
    controls = [button("Condition", _ask_condition.id(handle))]
    if line.hp:
        controls.insert(0, button("Damage / heal", _ask_hit_points.id(handle), "primary"))
    if line.standing == "delayed":
        controls.append(button("Step in", _step_in.id(handle), "success"))
    if viewer.is_gm and line.owner_id is None:
        label = "Reveal" if line.hidden else "Hide"
        controls.append(button(label, _set_hidden.id(handle, not line.hidden)))
    if viewer.is_gm and line.hp:
        is_shown = line.secrecy == "shown"
        label = "Hide HP" if is_shown else "Show HP"
        controls.append(button(label, _set_hp_hidden.id(handle, is_shown)))
        if line.owner_id is None:
            is_rough = line.secrecy == "roughly"
            rough = _set_hp_hidden.id(handle, True, not is_rough)
            controls.append(button("Hide HP" if is_rough else "HP in a word", rough))
    return [*controls, button("Remove", _remove.id(handle), "danger")]


async def _redraw(interaction: Interaction, edit: TrackerEdit, handle: str = "") -> None:
    await update(
        interaction,
        _panel(edit.stored, edit.piece.revision, edit.viewer, 0, handle, board.receipt(edit)),
    )
    await board.post_apart(interaction, edit)


@action("initiative.page")
async def _turn_page(interaction: Interaction, page: int, handle: str = "") -> None:
    async with reading(interaction) as (session, viewer):
        stored = await current_fight(session, viewer)
    assert stored.piece
    await update(interaction, _panel(stored, stored.piece.revision, viewer, page, handle))


@action("initiative.pick")
async def _pick(interaction: Interaction, page: int) -> None:
    await _turn_page.handler(interaction, page, chosen(interaction)[0])


@action("initiative.step_in")
async def _step_in(interaction: Interaction, handle: str) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        operations.step_in(edit, edit.open(handle))
    await _redraw(interaction, edit, handle)


@action("initiative.hide")
async def _set_hidden(interaction: Interaction, handle: str, hidden: bool) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        combatant = edit.open(handle)
        operations.set_hidden(edit, [combatant], hidden)
    await _redraw(interaction, edit, handle_of(combatant.label))


@action("initiative.reveal_squad")
async def _reveal_squad(interaction: Interaction, handle: str) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        who = edit.open(handle)
        operations.set_hidden(edit, _hidden_squad(edit.tracker, who) or [who], False)
    await _redraw(interaction, edit, handle_of(who.label))


@action("initiative.by_hand")
async def _by_hand(interaction: Interaction, handle: str, by_hand: bool) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        operations.set_by_hand(edit, edit.open(handle), by_hand)
    await _redraw(interaction, edit, handle)


@action("initiative.lend")
async def _lend(interaction: Interaction, handle: str, to_autopilot: bool) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        operations.lend(edit, None if to_autopilot else edit.viewer.user_id)
    await _redraw(interaction, edit, handle)


@action("initiative.zones")
async def _ask_zones(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        viewer.require_referee("set the zones")
        ground = (await current_fight(session, viewer)).tracker.ground
    await show_form(interaction, "Zones", _submit_zones.id(), *zone_fields(ground))


@action("initiative.zones_given")
async def _submit_zones(interaction: Interaction) -> None:
    async with editing(interaction, TrackerEdit(), _redraw) as edit:
        operations.set_ground(edit, typed_zones(interaction))


@action("initiative.orders")
async def _ask_orders(interaction: Interaction, handle: str) -> None:
    async with reading(interaction) as (session, viewer):
        viewer.require_referee("place combatants or give them orders")
        tracker = (await current_fight(session, viewer)).tracker
    fields = order_fields(tracker, with_handle(tracker, viewer, handle), secrets=viewer.is_gm)
    await show_form(interaction, "Place and orders", _submit_orders.id(handle), *fields)


@action("initiative.orders_given")
async def _submit_orders(interaction: Interaction, handle: str) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        squad = picked_squad(interaction, edit.tracker, edit.viewer, edit.open(handle))
        orders = filled(interaction, "orders") if edit.viewer.is_gm else None
        operations.instruct(edit, squad, filled(interaction, "zone"), orders)
    await _redraw(interaction, edit, handle)


@action("initiative.hide_hp")
async def _set_hp_hidden(
    interaction: Interaction, handle: str, hidden: bool, roughly: bool = False
) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        secrecy: Secrecy = "roughly" if roughly else "hidden" if hidden else "shown"
        operations.set_secrecy(edit, edit.open(handle), secrecy)
    await _redraw(interaction, edit, handle)


@action("initiative.remove")
async def _remove(interaction: Interaction, handle: str) -> None:
    async with editing(interaction, TrackerEdit(), _redraw) as edit:
        operations.remove(edit, [edit.open(handle)])


@action("initiative.remove_fallen")
async def _remove_fallen(interaction: Interaction) -> None:
    async with editing(interaction, TrackerEdit(), _redraw) as edit:
        operations.remove_fallen(edit, secrets=edit.viewer.may_see("gm"))


@action("initiative.undo")
async def _undo(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(opening=True), _redraw) as edit:
        edit.piece.require_revision(revision, _MOVED_ON)
        await operations.undo(edit)


@action("initiative.condition")
async def _ask_condition(interaction: Interaction, handle: str) -> None:
    async with reading(interaction) as (session, viewer):
        tracker = (await current_fight(session, viewer)).tracker
    who = with_handle(tracker, viewer, handle)
    await show_form(
        interaction,
        "Condition",
        _submit_condition.id(handle),
        text_field("Condition", "condition", hint="Stunned", limit=MAX_TAG),
        text_field(
            "Rounds",
            "rounds",
            hint="Blank: until cleared. 0: clear it now",
            limit=4,
            required=False,
        ),
        *squad_field(tracker, who, secrets=viewer.is_gm, whole=False),
    )


@action("initiative.condition_given")
async def _submit_condition(interaction: Interaction, handle: str) -> None:
    name, typed = filled(interaction, "condition"), filled(interaction, "rounds")
    rounds = whole_number(typed, "the rounds") if typed else None
    async with editing(interaction, TrackerEdit()) as edit:
        squad = picked_squad(interaction, edit.tracker, edit.viewer, edit.open(handle))
        operations.set_condition(edit, list(map(edit.own, squad)), name, rounds)
    await _redraw(interaction, edit, handle)


@action(board_message.HIT_POINTS)
async def _ask_whose_hit_points(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        tracker = (await current_fight(session, viewer)).tracker
    seen = tracker.seen(secrets=viewer.may_see("gm"))
    labels = [each.label for each in seen if each.points and may_play(viewer, tracker, each)]
    if not labels:
        raise Refusal("No combatant of yours has hit points. Give some with /initiative edit.")
    if len(labels) > MENU_LIMIT:
        whom = text_field("Who", "name", hint=labels[-1])
    else:
        options = [option(it, handle_of(it), chosen=len(labels) == 1) for it in labels]
        whom = menu_field("Who", "who", options, most=MENU_LIMIT)
    await show_form(interaction, "Damage or heal", _submit_hit_points.id(), whom, *amount_fields())


@action("initiative.hit_points_of")
async def _ask_hit_points(interaction: Interaction, handle: str) -> None:
    await show_form(interaction, "Damage or heal", _submit_hit_points.id(handle), *amount_fields())


@action("initiative.hit_points_given")
async def _submit_hit_points(interaction: Interaction, handle: str = "") -> None:
    """A `handle` means that the form came from the panel, and none that it came from the board."""
    amount, healing = typed_amount(interaction)
    async with editing(interaction, TrackerEdit()) as edit:
        targets = [edit.open(it) for it in ([handle] if handle else filled_all(interaction, "who"))]
        targets = targets or [edit.find(filled(interaction, "name"))]
        await operations.hurt(edit, targets, amount, healing=healing)
    if handle:
        await _redraw(interaction, edit, handle)
    else:
        await board.answer_on_board(interaction, edit)
        if not has_whispered(interaction) and any(target.is_secret for target in targets):
            await whisper(interaction, board.receipt(edit))
