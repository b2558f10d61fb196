"""What every feature shares: editing a game, finding characters and targets, and the outbox."""
