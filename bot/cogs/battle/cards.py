"""A prepared battle's private card, which is also its preview, and the buttons on it."""

from contextlib import suppress
from dataclasses import replace

from bot.cogs.battle.loading import SECRET, ReadBattle, open_battle, read_for_game
from bot.cogs.battle.starting import start_by_id
from bot.cogs.initiative import AUTOMATIC
from bot.core import colours
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Control, button, menu, menu_pages, option, text_field
from bot.core.messages import Reply, Upload
from bot.core.replies import RefusalWithControls, embed_of, show_form, update, whisper
from bot.core.text import bold, counted, fit_lines, listed, plain
from bot.core.transactions import changing, reading
from bot.pictures.zone_map import draw_map
from bot.play.editing import PieceEdit, editing, log_change
from bot.play.forecasts import FORECAST
from rules.combat.battle_text import group_text, outline_of, write_battle
from rules.combat.battles import overfull
from rules.combat.stats import MAX_NAME
from rules.combat.view import view_of
from rules.combat.zones import UNLINKED, idle_features
from rules.names import clean_name
from rules.refusal import Refusal
from storage.engine import workers
from storage.features.battles import BATTLE_DRAFTS, BATTLES, PreparedBattle

_EXAMPLE = "Zones:\nHall - Door (narrow 2) - Vault\nParty: at Hall\nEnemies: 4 Goblin at Vault"
_UNNAMED = "Battle"


async def ask_for_paste(interaction: Interaction, name: str) -> None:
    await show_form(
        interaction,
        "Prepare a battle",
        _paste.id(),
        text_field("The battle", "text", hint=_EXAMPLE, limit=4000, paragraph=True),
        text_field("Name", "name", name, limit=MAX_NAME, required=False),
    )


@action("battle.paste")
async def _paste(interaction: Interaction) -> None:
    await preview(interaction, filled(interaction, "text"), filled(interaction, "name"))


async def draft(
    interaction: Interaction, text: str, name: str, usual_name: str = ""
) -> tuple[int, ReadBattle]:
    """Keep a battle that reads well until it is saved. Return its draft's id."""
    read = await read_for_game(interaction, PreparedBattle(name, text))
    name = clean_name(name or read.battle.name or usual_name[:MAX_NAME] or _UNNAMED, limit=MAX_NAME)
    read = replace(read, prepared=PreparedBattle(name, text))
    async with changing(interaction) as (session, viewer):
        piece = await BATTLE_DRAFTS.add(session, viewer.game.id, read.prepared, name=None)
    return piece.id, read


async def preview(interaction: Interaction, text: str, name: str, usual_name: str = "") -> None:
    piece_id, read = await draft(interaction, text, name, usual_name)
    await whisper(interaction, await card(interaction, "draft", piece_id, read))


async def card(
    interaction: Interaction, sort: str, piece_id: int, read: ReadBattle, news: str = ""
) -> Reply:
    prepared, battle = read.prepared, read.resized()
    async with reading(interaction, read.game_id) as (session, viewer):
        game, clash = viewer.game, await BATTLES.get(session, viewer.game.id, prepared.name)
    ids, uploads = (game.id, sort, piece_id), []
    if battle.ground:
        picture = await workers.PICTURES.run(draw_map, view_of(read.rehearsal, secrets=True))
        uploads = [Upload("map.png", picture.png, picture.alt)]
    lines = [f"{plain(battle.book.name)} · {battle.mode or 'the usual order'}"]
    lines += [
        f"The forecast's {count} × {plain(kind)} stand in for the file's number."
        for kind, count in prepared.counts.items()
    ]
    if battle.ground and (idle := idle_features(battle.ground, battle.book)):
        lines.append(f"⚠️ Under these rules, {plain(listed(idle))} changes no roll.")
    lines += [
        f"⚠️ {plain(name)} starts with more than fit in it." for name in overfull(read.rehearsal)
    ]
    if battle.ground and UNLINKED in battle.ground.distances[0]:
        lines.append("⚠️ No way leads between some of its zones.")
    if len(sides := {group.side for group in battle.groups}) > 2:
        lines.append(f"⚠️ Each of its {len(sides)} sides fights all the others.")
    embed = embed_of(f"🗺️ {prepared.name}", lines, colours.SECRET, pictures=uploads, limit=600)
    sections = {"Zones": str(battle.ground).splitlines()} if battle.ground else {}
    for group in battle.groups:
        sections.setdefault(group.heading, []).append(group_text(group, battle.ground))
    for title, texts in list(sections.items())[:MENU_LIMIT]:
        room = min(4000 // len(sections), 1024)
        embed.add_field(name=title, value=fit_lines(list(map(plain, texts)), room), inline=False)
    starts = [button("Start", start_by_id.id(*ids, False), "success")]
    if not AUTOMATIC.of(game):
        starts.append(button("Start, with NPCs playing themselves", start_by_id.id(*ids, True)))
    if sort == "draft":
        others = [button("Replace" if clash else "Save", _save.id(piece_id), "primary")]
        news = "Nothing is saved yet."
        news += " This game has a battle of that name." if clash else " Starting it saves it too."
    else:
        others = _keeping(game.id, piece_id)
    return Reply(
        news, [embed], [starts, [button("Forecast", FORECAST.id(*ids, "")), *others]], uploads
    )


def _keeping(game_id: int, piece_id: int) -> list[Control]:
    return [
        button("Export", _export.id(game_id, piece_id)),
        button("Delete", _delete.id(game_id, piece_id)),
    ]


@action("battle.import.save")
async def _save(interaction: Interaction, draft_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        prepared = (await BATTLE_DRAFTS.open(session, viewer, draft_id)).value
    await update(interaction, await saved_card(interaction, prepared))


async def saved_card(interaction: Interaction, prepared: PreparedBattle) -> Reply:
    """Save a battle that reads well, in place of any of its name."""
    read = await read_for_game(interaction, prepared)
    async with changing(interaction) as (session, viewer):
        viewer.require_gm(SECRET)
        is_new = await BATTLES.get(session, viewer.game.id, prepared.name) is None
        piece = await BATTLES.put(session, viewer.game.id, prepared, name=prepared.name)
        await log_change(session, viewer, "battle", f"saving the battle {piece.name}")
    news = "Saved." if is_new else "Saved in place of the old one, which `/undo` brings back."
    return await card(interaction, "battle", piece.id, read, news)


async def list_battles(interaction: Interaction) -> Reply:
    async with reading(interaction) as (session, viewer):
        viewer.require_gm(SECRET)
        labels = await BATTLES.labels(session, viewer)
    if not labels:
        return Reply("This game has no prepared battle. `/battle import` reads one.")
    pages = menu_pages([option(label.name, label.id) for label in labels])
    rows = [[menu("Open a battle…", _open.id(page), options)] for page, options in enumerate(pages)]
    lines = [f"• {plain(label.name)}" for label in labels]
    return Reply(
        embeds=[embed_of(counted(len(labels), "battle"), lines, colours.SECRET)], rows=rows
    )


@action("battle.open")
async def _open(interaction: Interaction, page: int) -> None:
    piece_id = int(chosen(interaction)[0])
    async with reading(interaction) as (session, viewer):
        prepared = (await BATTLES.open(session, viewer, piece_id)).value
    try:
        read = await read_for_game(interaction, prepared)
    except Refusal as refusal:
        rows = [_keeping(viewer.game.id, piece_id)]
        raise RefusalWithControls(f"That battle cannot start as it is. {refusal}", rows) from None
    await whisper(interaction, await card(interaction, "battle", piece_id, read))


@action("battle.export")
async def _export(interaction: Interaction, game_id: int, piece_id: int) -> None:
    await export(interaction, await open_battle(interaction, game_id, "battle", piece_id), game_id)


async def export(
    interaction: Interaction, prepared: PreparedBattle, game_id: int | None = None
) -> None:
    """Give it as it was written, and with every sheet if it takes any from the game."""
    uploads = [Upload("battle.txt", prepared.text.encode())]
    text = f"Here is {bold(prepared.name)}."
    with suppress(Refusal):
        read = await read_for_game(interaction, prepared, game_id)
        joins = (join for group in read.battle.groups for join in group.members)
        is_whole = outline_of(prepared.text).setting("rulebook")[1] and not prepared.counts
        if not is_whole or any(join.character_id for join in joins):
            battle = read.resized()
            whole = write_battle(replace(battle, name=prepared.name), rulebook=battle.book.name)
            uploads.append(Upload("battle-with-sheets.txt", whole.encode()))
            text += " The second file has it as it would start now, with every sheet."
    await whisper(interaction, Reply(text, uploads=uploads))


@action("battle.delete")
async def _delete(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with editing(
        interaction, PieceEdit(BATTLES, piece_id, gm_only=SECRET), game_id=game_id
    ) as edit:
        edit.remove(f"deleting the battle {edit.piece.name}")
    await update(interaction, f"Deleted {bold(edit.piece.name)}. `/undo` brings it back.")
