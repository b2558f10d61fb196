"""Plays the tracker's fight under any rulebook, at a table or many times over for a forecast."""
