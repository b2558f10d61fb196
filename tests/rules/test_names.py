from rules.names import clean_name, find_named


def test_what_was_typed_finds_the_name_that_was_stored_for_it():
    for typed in ("Wo\u202elf", "\u2066Wolf\u2069", " Ｗolf  "):
        assert find_named(typed, ["Wolf pack", clean_name(typed)], noun="NPC") == clean_name(typed)
