"""A package for each slash command, with its cog, controls and rendering."""
