"""The private panel of `/game settings`, built from the settings that features declare."""

from collections.abc import Sequence
from typing import Any

from bot.cogs.game.gms import moderates
from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import Row, button, in_rows, menu, option
from bot.core.messages import Reply
from bot.core.replies import announce, embed_of, update
from bot.core.settings import Setting
from bot.core.text import aside, listed, mention
from bot.core.transactions import changing, reading
from bot.play.editing import log_change
from rules.refusal import Refusal
from storage.documents.log import SettingStep
from storage.games import change_setting
from storage.viewer import Viewer


def settings_panel(
    interaction: Interaction, viewer: Viewer, group: str = "", key: str = ""
) -> Reply:
    """One group of settings. With a `key`, that setting's choices are offered as buttons."""
    settings = _declared(interaction)
    groups = list(dict.fromkeys(setting.group for setting in settings))
    group = group if group in groups else next(iter(groups), "")
    shown = [setting for setting in settings if setting.group == group]

    gms = listed([mention(gm_id) for gm_id in viewer.game.gm_ids])
    heading = f"GM: {gms}" if gms else "No GM yet: claim the game with `/game gm`."
    lines = []
    for setting in shown:
        value = setting.of(viewer.game)
        changed = " ✎" if value != setting.default else ""
        lines += [
            f"{setting.label}: **{setting.choices[value]}**{changed}",
            aside(setting.meaning),
        ]
    embed = embed_of(f"Settings · {group}", lines, colours.TABLE)

    rows: list[Row] = []
    if len(groups) > 1:
        options = [option(name, name, chosen=name == group) for name in groups]
        rows.append([menu("Other settings…", _pick_group.id(), options)])
    if _may_change(interaction, viewer):
        rows += _change_controls(viewer, shown, key)
    else:
        embed.set_footer(text="Only the GM can change these.")
    return Reply(heading, [embed], rows)


def _change_controls(viewer: Viewer, shown: Sequence[Setting[Any]], key: str) -> list[Row]:
    options = [option(it.label, it.key, it.meaning, chosen=it.key == key) for it in shown]
    buttons = [
        button(
            label,
            _set_value.id(setting.key, str(value)),
            "primary" if value == setting.of(viewer.game) else "secondary",
        )
        for setting in shown
        if setting.key == key
        for value, label in setting.choices.items()
    ]
    return [[menu("Change a setting…", _pick_setting.id(), options)], *in_rows(buttons)]


@action("settings.group")
async def _pick_group(interaction: Interaction) -> None:
    async with reading(interaction) as (_, viewer):
        panel = settings_panel(interaction, viewer, chosen(interaction)[0])
    await update(interaction, panel)


@action("settings.pick")
async def _pick_setting(interaction: Interaction) -> None:
    setting = _setting(interaction, chosen(interaction)[0])
    async with reading(interaction) as (_, viewer):
        panel = settings_panel(interaction, viewer, setting.group, setting.key)
    await update(interaction, panel)


@action("settings.set")
async def _set_value(interaction: Interaction, key: str, choice: str) -> None:
    setting = _setting(interaction, key)
    value = next((value for value in setting.choices if str(value) == choice), setting.default)
    async with changing(interaction) as (session, viewer):
        if not _may_change(interaction, viewer):
            viewer.require_gm("change the settings")
        game = viewer.game
        if value != setting.of(game):
            game = await change_setting(session, game, key, value)
            what = f"setting {setting.label} to {setting.choices[value]}"
            step = SettingStep(key, viewer.game.settings.get(key), value)
            await log_change(session, viewer, "game", what, public=True, setting=step)
    await update(
        interaction, settings_panel(interaction, Viewer(viewer.user_id, game), setting.group)
    )
    if value != setting.of(viewer.game):
        # House rules bind the whole table, so the whole table hears of a change.
        who = mention(viewer.user_id)
        await announce(interaction, f"⚙️ {who} set {setting.label} to **{setting.choices[value]}**.")


def _declared(interaction: Interaction) -> list[Setting[Any]]:
    return [setting for feature in interaction.client.features for setting in feature.settings]


def _setting(interaction: Interaction, key: str) -> Setting[Any]:
    for setting in _declared(interaction):
        if setting.key == key:
            return setting
    raise Refusal("That setting no longer exists. Run /game settings again.")


def _may_change(interaction: Interaction, viewer: Viewer) -> bool:
    return viewer.is_gm or moderates(interaction, viewer.game)
