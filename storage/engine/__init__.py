"""Connecting, migrating, backups and worker threads. It knows no game."""
