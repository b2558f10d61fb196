import re
from pathlib import Path

import pytest

from bot.config import Config
from rules.refusal import Refusal
from storage.engine.shards import Shards

EXAMPLE = (Path(__file__).parents[2] / ".env.example").read_text()

pytestmark = pytest.mark.usefixtures("unconfigured")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "line",
    [
        "DISCORD_TOKEN=a.${b}.c",
        'DISCORD_TOKEN = "a.${b}.c"  # café',
        "export discord_token='a.${b}.c' ",
    ],
)
def test_a_dot_env_reads_the_same_however_it_was_saved(line, encoding):
    Path(".env").write_bytes(f"{line}\r\nOTHER=1\r\nRINGSIDE_LOG_LEVEL=DEBUG".encode(encoding))

    config = Config()

    assert config.discord_token.get_secret_value() == "a.${b}.c"
    assert config.ringside_log_level == "debug"


def test_the_environment_wins_over_the_file_unless_it_is_empty(monkeypatch):
    Path(".env").write_text("RINGSIDE_SHARD_COUNT=2\nRINGSIDE_MONITOR_PORT=81\n")
    monkeypatch.setenv("RINGSIDE_SHARD_COUNT", "3")
    monkeypatch.setenv("RINGSIDE_MONITOR_PORT", "")

    assert (Config().shards, Config().ringside_monitor_port) == (Shards((0, 1, 2), 3), 81)
    assert Config(_env_file=None).ringside_monitor_port is None


def test_the_example_lists_every_setting_and_works_with_or_without_its_comment_marks():
    assert set(re.findall(r"^#?(\w+)=", EXAMPLE.lower(), re.M)) == set(Config.model_fields)
    Path(".env").write_text(EXAMPLE)
    assert Config() == Config(_env_file=None)
    Path(".env").write_text(re.sub(r"^#(?=\w)", "", EXAMPLE, flags=re.M))
    assert Config().shards == Shards((0, 1), 4)


def test_shards_are_numbers_and_ranges():
    config = Config(ringside_shard_count=10, ringside_shards="8, 0 - 2,1")
    assert config.shards == Shards((0, 1, 2, 8), 10)


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("RINGSIDE_MONITOR_PORT=hunter2", "RINGSIDE_MONITOR_PORT: Input should be a valid integer"),
        ("RINGSIDE_MONITOR_PORT=70000", "RINGSIDE_MONITOR_PORT: .* 65535"),
        ("RINGSIDE_LOG_FORMAT=hunter2", "RINGSIDE_LOG_FORMAT: .*'text' or 'json'"),
        ("RINGSIDE_DEFER_AFTER=nan", "RINGSIDE_DEFER_AFTER"),
        ("RINGSIDE_SHARD_COUNT=0\nRINGSIDE_SHARDS=0", "RINGSIDE_SHARD_COUNT: .* equal to 1"),
        ("RINGSIDE_SHARDS=1", "RINGSIDE_SHARDS: RINGSIDE_SHARD_COUNT is 1, so the last shard is 0"),
        ("RINGSIDE_SHARD_COUNT=4\nRINGSIDE_SHARDS=0-999999999", "the last shard is 3"),
        ("RINGSIDE_SHARD_COUNT=4\nRINGSIDE_SHARDS=3-1", "rising ranges"),
        ("RINGSIDE_SHARDS=hunter2", "as in 0-3,8"),
        ("DISCORD_TOKEN=\0", r"\.env: not a text file"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(lines, complaint):
    Path(".env").write_text(lines)
    with pytest.raises(Refusal, match=complaint) as refusal:
        Config()
    assert "hunter2" not in str(refusal.value)


def test_a_folder_called_dot_env_is_a_virtual_environment_and_not_a_fault():
    Path(".env").mkdir()
    assert Config() == Config(_env_file=None)
