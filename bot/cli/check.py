"""`ringside check`: tries the bot against Discord, and says how to mend whatever fails."""

import argparse
import logging
import re

from bot.app import create_bot
from bot.cli.stopping import run_until_stopped
from bot.config import Config
from bot.hosting.application_check import Inspector, check_application
from bot.hosting.channel_check import ChannelCheck
from bot.hosting.checklist import Checklist
from bot.hosting.logs import LogFormatter, start_logging
from rules.refusal import Refusal

_log = logging.getLogger(__name__)

_CHANNEL = re.compile(r"(?:https://[\w.]+/channels/[0-9]+/|<#)?([0-9]{15,20})(?:>|/[0-9]*)?")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "channel",
        nargs="?",
        help="the link or id of a text channel in which to try posts and threads",
    )
    parser.epilog = (
        "It registers the commands, as `ringside run` does, and exits with 1 on a fault."
    )


def run(options: argparse.Namespace) -> int:
    channel_id = None if options.channel is None else _id_in(options.channel)
    config = Config()
    start_logging(config.model_copy(update={"ringside_log_level": "error"}))
    hide = LogFormatter(config).hide
    checklist = Checklist(lambda line: print(hide(line), flush=True))
    passed = False

    async def check() -> None:
        nonlocal passed
        async with Inspector(config, create_bot(config).features) as bot:
            if await check_application(bot, checklist):
                if channel_id:
                    await ChannelCheck(bot, channel_id).run(checklist)
                else:
                    checklist.skip("Channel", "Give a channel's link to try posts and threads.")
        passed = not checklist.failures

    try:
        run_until_stopped(check())
    except Refusal as refusal:
        raise Refusal(hide(str(refusal))) from None
    except Exception:
        # Through the log, which hides tokens and passwords.
        _log.exception("Stopped by a bug")
    if passed:
        print("Nothing failed. Start the bot and type /fight spar.")
    return 0 if passed else 1


def _id_in(text: str) -> int:
    if found := _CHANNEL.fullmatch(text.strip()):
        return int(found[1])
    # What was typed is not repeated, in case it is the token.
    raise Refusal("Give the channel's link or id. In Discord, right-click it and Copy Link.")
