"""Versioned JSON documents, the stores that hold them, the log of changes and the outbox."""
