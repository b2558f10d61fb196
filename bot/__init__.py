"""The Discord bot and the command line."""

import storage  # noqa: F401  It forwards the import paths of earlier releases.
