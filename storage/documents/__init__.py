"""Versioned JSON documents, the stores that hold them, and the log of changes with its undo."""
