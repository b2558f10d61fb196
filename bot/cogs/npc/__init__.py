"""`/npc`: the GM's saved creatures."""
