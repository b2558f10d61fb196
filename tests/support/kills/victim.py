"""The program that is killed."""

import os
import sys

if __name__ == "__main__":  # A worker's process imports this file too, and needs none of it.
    from bot.cli import main
    from tests.support.kills.hasty import alter_bot

    alter_bot(os.environ.get("FLAW"), processes="PROCESSES" in os.environ)
    sys.exit(main())
