"""A whole game as a file. docs/developers/game-file.md describes the format.

`exporting` writes one. `reading` checks one, which is slow and needs no database, and `placing`
then stores it.
"""
