"""A fight in progress: turns, rulings, the autopilot and posting what happened."""
