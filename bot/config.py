"""What the host sets, in the environment or in a `.env` file in the working folder."""

import io
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from pydantic import (
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from rules.refusal import Refusal
from rules.saved_files import read_text
from storage.engine.shards import Shards

_AnyCase = BeforeValidator(lambda text: str(text).strip().lower())
_SHARD_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?")


class Config(BaseSettings):
    """`.env.example` explains each setting. The environment wins over the file."""

    model_config = SettingsConfigDict(
        env_ignore_empty=True, extra="ignore", str_strip_whitespace=True
    )

    discord_token: SecretStr | None = None
    database_url: str = Field("sqlite+aiosqlite:///ringside.db", repr=False)
    ringside_defer_after: float = Field(2.0, ge=0, lt=3)
    """Seconds after which unanswered work is acknowledged, inside Discord's 3. 0 never does."""
    ringside_double_tap_seconds: float = Field(0.7, ge=0, le=3)
    """A turn's button ignores a press this soon after its message, or the user's last turn."""
    ringside_log_format: Annotated[Literal["text", "json"], _AnyCase] = "text"
    ringside_log_level: Annotated[Literal["debug", "info", "warning", "error"], _AnyCase] = "info"
    ringside_monitor_host: str = "127.0.0.1"
    ringside_monitor_port: int | None = Field(None, ge=1, le=65535)
    ringside_privacy_policy: str | None = Field(
        None, pattern=r"^https?://[^\s()]+$", max_length=500
    )
    ringside_server_limit_mb: int = Field(2000, ge=1)
    ringside_shard_count: int = Field(1, ge=1, le=100_000)
    ringside_shards: str | None = None

    def __init__(self, _env_file: Path | str | None = ".env", **values: Any) -> None:
        saved = _saved_settings(Path(_env_file)) if _env_file else {}
        try:
            super().__init__(**saved | values)
        except ValidationError as report:
            # Pydantic's own report quotes the values, and one of them may be a secret.
            faults = [
                f"{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ')}."
                for fault in report.errors()
            ]
            advice = "Correct that in .env or in the environment. .env.example lists the settings."
            raise Refusal("\n".join([*faults, advice])) from None

    @field_validator("ringside_shards")
    @classmethod
    def _shards_exist(cls, text: str | None, info: ValidationInfo) -> str | None:
        if text and "ringside_shard_count" in info.data:
            _shards(text, info.data["ringside_shard_count"])
        return text

    @property
    def shards(self) -> Shards:
        count = self.ringside_shard_count
        return _shards(self.ringside_shards or f"0-{count - 1}", count)


def _saved_settings(path: Path) -> dict[str, Any]:
    """Read here and not by pydantic, which takes only one encoding and expands `${…}`."""
    try:
        text = read_text(path.read_bytes())
    except (FileNotFoundError, IsADirectoryError):
        return {}
    except OSError as fault:
        raise Refusal(f"{path} cannot be read: {fault.strerror}.") from None
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}.") from None
    return {
        name.lower(): value
        for name, value in dotenv_values(stream=io.StringIO(text), interpolate=False).items()
        if value and name.lower() in Config.model_fields and not os.environ.get(name.upper())
    }


def _shards(text: str, count: int) -> Shards:
    ids: set[int] = set()
    for part in text.split(","):
        match = _SHARD_RANGE.fullmatch(part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span:
            raise ValueError("Give shard numbers and rising ranges, as in 0-3,8")
        if span[-1] >= count:
            raise ValueError(f"RINGSIDE_SHARD_COUNT is {count}, so the last shard is {count - 1}")
        ids.update(span)
    return Shards(tuple(sorted(ids)), count)
