"""All that `/help` can show: the features' pages, how-tos, commands and settings."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

from discord import app_commands

from bot.cogs.help.ranking import Index
from bot.core.base import Bot, Feature, Topic
from bot.core.settings import Setting
from bot.core.text import listed
from rules.names import name_key

Command = app_commands.Command[Any, ..., None]
Kind = Literal["how-to", "page", "command", "setting"]

# Steps answer a question better than a line of reference that fits it as well.
_WEIGHTS: dict[Kind, float] = {"how-to": 1, "page": 0.8, "command": 0.8, "setting": 0.8}


@dataclass(frozen=True, slots=True)
class Article:
    kind: Kind
    title: str
    text: str
    topic: Topic | None
    summary: str = ""


class Contents:
    """The articles of one bot's features, and a search over them."""

    def __init__(self, bot: Bot) -> None:
        self.commands = commands_by_topic(bot)
        self.topics = [topic for topic in self.commands if topic]
        self.articles = [
            *(article for feature in bot.features for article in _how_tos(feature)),
            *(Article("page", page.title, page.guide, page, page.summary) for page in self.topics),
            *(
                _about_command(command, topic)
                for topic, commands in self.commands.items()
                for command in commands
            ),
            *(
                _about_setting(setting, feature.topic)
                for feature in bot.features
                for setting in feature.settings
            ),
        ]
        self._named = {name_key(article.title): article for article in self.articles}
        for topic, commands in self.commands.items():
            for command in commands:
                if command.parent and topic:
                    self._named[f"/{command.parent.name}"] = self._named[name_key(topic.title)]
                    self._named[command.qualified_name] = self._named[f"/{command.qualified_name}"]
        self._index = Index([_searched(article) for article in self.articles])

    def search(self, question: str) -> list[Article]:
        """Return the articles that fit, the best first. A title or a command's name is exact."""
        scores = self._index.scores(question)
        ranked = sorted(
            scores, key=lambda number: -scores[number] * _WEIGHTS[self.articles[number].kind]
        )
        found = [self.articles[number] for number in ranked]
        named = self._named.get(name_key(question))
        return list(dict.fromkeys([named, *found])) if named else found

    def how_tos(self, topic: Topic) -> list[Article]:
        return [each for each in self.articles if each.kind == "how-to" and each.topic == topic]


def commands_by_topic(bot: Bot) -> dict[Topic | None, list[Command]]:
    """Return every command under its page, which several features may share."""
    commands = [each for each in bot.tree.walk_commands() if isinstance(each, app_commands.Command)]
    pages: dict[Topic | None, list[Command]] = {}
    for feature in bot.features:
        if own := [each for each in commands if isinstance(each.binding, tuple(feature.cogs))]:
            pages.setdefault(feature.topic, []).extend(own)
    return pages


def _how_tos(feature: Feature) -> Iterator[Article]:
    """Read the `help.md` beside the feature's cogs, in which each heading starts a how-to."""
    for package in dict.fromkeys(sys.modules[cog.__module__].__package__ for cog in feature.cogs):
        if package and (file := files(package) / "help.md").is_file():
            for section in re.split(r"^## ", file.read_text("utf-8"), flags=re.MULTILINE)[1:]:
                title, _, steps = section.partition("\n")
                # Discord keeps every line break, so the file's wrapped lines are joined.
                unwrapped = re.sub(r"(?<!\n)\n(?!\n|\d\. |- ) *", " ", steps.strip())
                yield Article("how-to", title, unwrapped, feature.topic)


def _about_command(command: Command, topic: Topic | None) -> Article:
    options = [
        f"- `{option.display_name}`{' (required)' * option.required} {option.description}"
        for option in command.parameters
    ]
    name = f"/{command.qualified_name}"
    step = f"Type `{name}`" + (". It takes:" if options else " and send it.")
    text = "\n".join([f"{command.description}.", "", step, *options])
    return Article("command", name, text, topic, command.description)


def _about_setting(setting: Setting[Any], topic: Topic | None) -> Article:
    choices = listed([f"**{label}**" for label in setting.choices.values()], "or")
    text = (
        f"{setting.meaning}.\n\n1. As the GM, type `/game settings`.\n"
        f"2. Under {setting.group}, set **{setting.label}** to {choices}."
    )
    return Article("setting", f"Setting: {setting.label}", text, topic, setting.meaning)


def _searched(article: Article) -> tuple[str, str]:
    """Return the title and the body to search. A command's description is its real title."""
    if article.kind == "command":
        return f"{article.title} {article.summary}", article.text.partition("It takes:")[2]
    return article.title, f"{article.summary} {article.text}"
