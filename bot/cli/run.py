"""`ringside run`: connects to Discord and referees until it is stopped."""

import argparse
import logging

from bot.app import create_bot
from bot.cli.stopping import run_until_stopped
from bot.config import Config
from bot.hosting.connection import serve
from bot.hosting.logs import start_logging
from bot.hosting.tuning import new_fast_loop, tune_threads
from rules.refusal import Refusal

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Settings come from the environment, and from .env in the working folder."


def run(_: argparse.Namespace) -> int:
    config = Config()
    start_logging(config)
    tune_threads()
    try:
        run_until_stopped(serve(create_bot(config)), new_fast_loop)
    except Refusal as refusal:
        # Through the log like any other fault, since the log hides tokens and passwords.
        _log.error("%s", refusal)
        return 1
    except Exception:
        _log.exception("Stopped by a bug")
        return 1
    _log.info("Stopped")
    return 0
