"""Logs as text or as JSON lines, with tokens and passwords taken out of both."""

import json
import logging
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import unquote

import discord

from bot.config import Config
from bot.core.traffic import Handling

_log = logging.getLogger(__name__)

_HIDDEN = "[hidden]"
_OUR_LOGGERS = ("bot", "rules", "storage")
_PASSWORD_IN_URL = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)")
_INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+")
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class LogFormatter(logging.Formatter):
    """Whatever is passed as `extra` becomes a field of its own."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self._as_json = config.ringside_log_format == "json"
        self._secrets = sorted(filter(None, _secrets_in(config)), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message = self.hide(record.getMessage())
        trace = self.hide(self.formatException(record.exc_info)) if record.exc_info else ""
        fields = {
            name: value if isinstance(value, int | float) else self.hide(str(value))
            for name, value in vars(record).items()
            if name not in _STANDARD_FIELDS
        }
        if self._as_json:
            line = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            return json.dumps(
                line | {"message": message} | fields | ({"traceback": trace} if trace else {})
            )
        pairs = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{time} {record.levelname:<7} {record.name}: {message}{pairs}\n{trace}".rstrip()

    def hide(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _HIDDEN)
        return _INTERACTION_TOKEN.sub(rf"\1{_HIDDEN}", text)


def start_logging(config: Config) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(LogFormatter(config))
    level = logging.getLevelNamesMapping()[config.ringside_log_level.upper()]
    # The libraries' debug lines hold whole messages and rows, GMs' secrets among them.
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler], force=True)
    logging.getLogger("discord.gateway").setLevel(max(level, logging.INFO))
    logging.captureWarnings(True)
    # Ringside joins no voice channel, so the libraries that discord.py misses are not needed.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    for name in _OUR_LOGGERS:
        logging.getLogger(name).setLevel(level)


def log_handling(handling: Handling) -> None:
    """A failure is logged with where it happened; everything else only when debugging."""
    level = logging.WARNING if handling.outcome == "failed" else logging.DEBUG
    if _log.isEnabledFor(level):
        fields = {
            "action": handling.name,
            "outcome": handling.outcome,
            "milliseconds": round(handling.seconds * 1000),
            # As text, because many readers of JSON round numbers of this size.
            "guild_id": str(handling.interaction.guild_id),
            "channel_id": str(handling.interaction.channel_id),
        }
        _log.log(level, "Handled an interaction", extra=fields)


def _secrets_in(config: Config) -> Iterator[str]:
    if config.discord_token:
        yield config.discord_token.get_secret_value().strip()
    for match in _PASSWORD_IN_URL.finditer(config.database_url):
        password = match[1] or match[2]
        # What follows a stray @ in a password is taken for the host, and quoted in errors.
        yield from (password, unquote(password), password.partition("@")[2])
