"""A fight on the tracker, as a game under any rulebook or none.

`engine.decide` takes a `Fight`, a decision and dice, and gives the events. `legal` lists what
whoever is up may decide.
"""
