"""Sensible starts that chance alone would seldom make. The monkey carries on from each.

A move is who acts, and then a command with its options, or the start of a button's label or id.
`pick` is part of a label in a menu, and `form` fills in the form that a command opens.
One that is refused, or whose button is not there, is passed over. A new feature needs no opening
to be tried; give it one if the long run reports that some of its controls were never reached.
"""

import json

from tests.support.heroes import LARGEST
from tests.support.monkey.inputs import BATTLE
from tests.support.monkey.secrets import foe_with
from tests.support.mysteries import picture

_GM, _ALICE, _BOB = "gm", "alice", "bob"


def _run(who, command, /, **options):
    return who, f"/{command}", options


def _press(who, label, /, **form):
    return who, label, form


def _wait(days):
    return None, "", {"seconds": days * 86_400}


def _sheet(who, name, text):
    return _run(who, "character create", npc=who == _GM, form={"name": name, "sheet": text})


def _tool(label, /, **form):
    yield _run(_GM, "screen")
    yield _press(_GM, "screen.more", pick=label, **form)


def _file(sheet):
    return "sheet.json", json.dumps(sheet).encode()


def _bout(name):
    yield _run(_ALICE, "fighter create", name=name())
    yield _press(_ALICE, "Save")
    yield _run(_ALICE, "fight challenge", opponent=_BOB)
    yield _press(_BOB, "Accept")


def _career(name):
    yield _run(_BOB, "fighter create", name=(fighter := name()), build="campaign")
    yield _press(_BOB, "Save")
    yield _run(_GM, "fighter train", name=fighter, points=4, player=_BOB)
    yield _run(_GM, "fighter wound", name=fighter, lethal=3, player=_BOB)
    yield _run(_GM, "fighter treat", name=fighter, player=_BOB)
    yield _run(_BOB, "fighter train", name=fighter)
    yield _run(_BOB, "fighter armour", name=fighter, piece="none")


def _brawl(name):
    yield _run(_GM, "fighter create", name=(npc := name()), npc=True)
    yield _press(_GM, "Save")
    yield _run(_GM, "fight brawl", name=name())
    yield _press(_ALICE, "Join")
    yield _run(_GM, "fight add", npc=npc, count=2, side=name())
    yield _press(_GM, "Start")
    yield _press(_GM, "More")


def _clash(name):
    yield _run(_ALICE, "hero import", file=_file(LARGEST), overwrite=True)
    yield _run(_GM, "hero import", file=_file(LARGEST | {"name": (npc := name())}), npc=True)
    yield _run(_GM, "clash start", name=name())
    yield _press(_ALICE, "Join")
    yield _run(_GM, "clash add", npc=npc, count=2)
    yield _press(_GM, "Start")
    yield _press(_GM, "More")
    yield _press(_GM, "Standing answer")


def _duel():
    yield _run(_ALICE, "clash challenge", opponent=_BOB)
    yield _press(_BOB, "Accept")


def _dispute(name):
    yield from _duel()
    for who in (_ALICE, _BOB):
        yield _press(who, "Stunt", stunt=name(), move=["attack"], claim=["yes"])
    yield _press(_GM, "More")
    yield _press(_GM, "Overrule the defender")
    yield from _duel()
    for who in (_ALICE, _BOB):
        yield _press(who, "Stunt", stunt=name(), move=["attack"], claim=["yes"])
    yield from (_press(who, "fight.move") for who in (_BOB, _ALICE))
    yield _press(_GM, "GM:")


def _advantage(_):
    yield from _duel()
    for who in (_ALICE, _BOB) * 10:
        yield _press(who, "Seize")
        yield _press(who, "fight.move")
    yield _press(_GM, "More")
    yield _press(_GM, "Lift")


def _momentum(name):
    yield _run(_ALICE, "hero import", file=_file(LARGEST | {"name": (hero := name())}))
    yield _run(_GM, "momentum gain", dice=900, character=hero, player=_ALICE)
    yield _run(_GM, "momentum gain", dice=3, character=(villain := name()[:20]))
    yield _run(_GM, "momentum unleash", character=villain)


def _crowded_tracker(name):
    yield _run(_ALICE, "initiative join", name=name(), speed=12, hp="9")
    yield _run(_GM, "initiative add", name=(npc := name()[:50]), count=30, hp="2", side="Pack")
    yield _run(_GM, "initiative party", action="save")
    yield _run(_GM, "initiative next")
    yield _run(_GM, "initiative delay")
    yield _run(_GM, "initiative damage", name=f"{npc} 30", amount="9")
    yield _press(_GM, "Clear fallen")
    yield _run(_GM, "initiative details")


def _encounter(name):
    yield _run(_GM, "npc save", name=(npc := name()), hp="2d8", rolls="Bite: 1d20+4")
    yield _run(_GM, "fighter create", name=npc, npc=True)
    yield _press(_GM, "Save")
    yield _run(_GM, "table import", file=("pack.txt", f"- 1d4 {npc}\n- 2 {npc}".encode()), name=npc)
    yield _press(_GM, "Save")
    yield _run(_GM, "encounter start", name=(timer := name()), table=npc, unit=name()[:20])
    yield _run(_GM, "npc roll", name=npc, roll="Bite")
    yield from (_run(_GM, f"encounter {it}", name=timer) for it in ("pause", "resume"))
    yield _run(_GM, "encounter tick", amount=500, name=timer)
    yield _press(_GM, "Spend")
    yield _press(_GM, "Add to brawl")


def _long_lists(name):
    for _ in range(16):
        yield _run(_GM, "npc save", name=(npc := name()[:60]))
        yield _run(_GM, "cooker cook", item=name())
    yield _press(_GM, "cooker.repair")
    yield _run(_GM, "cooker repair")
    yield _run(_GM, "npc delete", name=npc)
    yield _press(_GM, "Delete")
    yield _run(_GM, "npc list")
    yield _run(_GM, "cooker history")


def _full_rosters(name):
    for _ in range(11):
        yield _run(_BOB, "hero import", file=_file(LARGEST | {"name": name()}))
        yield _run(_BOB, "gunfighter create", name=name(), intelligence=10)
        yield _run(_BOB, "fighter create", name=name())
        yield _press(_BOB, "Save")
    yield from (_run(_BOB, f"{it} list") for it in ("hero", "gunfighter", "fighter"))


def _fresh_start(_):
    """Or in a long run, the players would have no room left for new characters."""
    for who in (_ALICE, _BOB):
        yield _run(who, "privacy")
        yield from (_press(who, it) for it in ("Erase", "privacy.erase:"))


def _book_of_tables(name):
    entries = "\n".join(f"- {name()}" for _ in range(30))
    book = "\n\n".join(f"# {name()}\n{entries}" for _ in range(14))
    yield _run(_GM, "table import", file=("book.md", book.encode()))
    yield _press(_GM, "Save")
    yield _run(_GM, "table list")
    columns = "# Ferry\n|d2|Hull|Cargo|\n|-|-|-|\n|1|Reed|Geese|\n|2|Tin|Salt|\n\n"
    yield _run(
        _GM, "table import", file=("two.md", (columns + columns.replace("Ferry", "Barge")).encode())
    )
    yield from (_press(_GM, it) for it in ("Leave this", "Put this", "Roll for each"))
    yield _run(_GM, "table import", file=("book.md", book.encode()))


def _rolls(name):
    yield _run(_ALICE, "roll", dice="d20", save_as="Sneak")
    yield _run(_ALICE, "roll", dice=f"d20 # {name()}", visibility="gm")
    yield _press(_GM, "roll.show")
    yield _run(_ALICE, "roll", dice="saved")
    yield _press(_ALICE, "roll.forget")
    yield _run(
        _ALICE, "maneuver", maneuver="disarm", attack="d4+9", to_hit=2, damage="d6", npc=name()[:50]
    )
    yield _press(_GM, "action.answer")


def _shooting(name):
    yield _run(_ALICE, "gear give", item="Space suit", character=(target := name()))
    yield _run(_ALICE, "gear give", item="Laser", character=target)
    yield _run(_ALICE, "gear stats", character=target, toughness=1)
    for aimed_at in (target, name()) * 12:
        yield _run(_ALICE, "gear fire", range=5, target=aimed_at, character=target, skill=200)
    yield _press(_GM, "Test eyes", toughness="3")
    yield _run(_ALICE, "gear give", item="handheld", character=target)
    yield _run(_ALICE, "gear recharge", character=target, weapon="handheld", charges=1)
    yield _run(_GM, "tactics attack", skill=90, target=target, attackers=10, damage="d6")
    yield _run(_GM, "gear show", character=target)


def _studies(name):
    project, reader = name()[:30], name()
    yield _run(_GM, "study define", name=project, hours=4, deed=name(), components="ink")
    yield _run(_BOB, "study start", score=200, character=reader, project=project)
    yield _run(_BOB, "study log", hours=4, character=reader)
    yield _run(_BOB, "study gather", component="ink", character=reader)
    yield _run(_GM, "study confirm", character=reader)
    yield _run(_GM, "study undo")
    yield _press(_GM, "study.confirm")
    yield _run(_BOB, "study start", score=50, character=(reader := name()))
    yield _run(_BOB, "study drop", character=reader)
    yield _run(_BOB, "study start", score=50, character=reader)


def _gunfight(name):
    for gun in (name()[:30], name()):
        yield _run(_GM, "gunfighter weapon", name=gun, kind="pistol", aim_table="-18, -11, -9")
    yield _run(_GM, "gunfighter weapon", name="Colt", kind="pistol", aim_table="-9, -7")
    shooter = name().partition(" ")[0]
    yield _run(_BOB, "gunfighter create", name=shooter, intelligence=12)
    for move in ("kneel", "aim"):
        yield _run(_GM, "gunfighter learn", move=move, chance=99, character=shooter)
    yield _run(_BOB, "gunfighter shot", character=shooter)
    yield from (_press(_BOB, f"gunfighter.{it}") for it in ("gun", "aim", "posture"))
    yield _press(_BOB, "Range", range="-2")
    yield from (_press(_BOB, f"gunfighter.{it}") for it in ("fire", "shot"))
    yield _run(_BOB, "gunfighter delete", name=shooter)


def _mystery(name):
    yield _run(_GM, "mystery new", title=name()[:40], premise=name())
    for _ in range(2):
        yield _run(_GM, "mystery lead", name=(lead := name()[:40]), start=True)
        for number in range(14):
            text = f"{name().partition(' ')[0]} is found ".ljust(200, "*")
            yield _run(_GM, "mystery clue", lead=lead, text=text, handout=name())
            if number == 1:
                yield _run(_GM, "mystery reveal", clue="is found")
                yield _press(_GM, "mystery.pick_clue", pick=text[:20])
            yield _run(_GM, "mystery reveal", clue=text[:20])
    yield _run(_GM, "mystery lead", name=name()[:40])
    yield _run(_GM, "mystery draw", lead=lead)
    yield _run(_GM, "mystery attach", clue=text[:20], picture=("map.png", picture()))
    yield _press(_GM, "mystery.remove_picture")
    yield _run(_ALICE, "mystery board")
    for control in ("board.page", "board.lead:", "board.lead_page", "handouts", "handouts.page"):
        yield _press(_ALICE, f"mystery.{control}")
    yield _run(_ALICE, "mystery handout")
    yield _run(_GM, "mystery import", form={})
    yield _run(_GM, "mystery open")


def _screen(name):
    for creature in ("Giant", "Rat"):
        yield _run(_GM, "npc save", name=creature, hp="4")
    yield from _tool("Pick a rulebook")
    yield _press(_GM, "rulebook.pick", pick="cairn")
    yield from _tool("Paste a random table", name=(table := name()[:20]), text="3 giant rats\n" * 2)
    yield _press(_GM, "Save")
    yield from _tool("Set an encounter timer", name=name()[:40], pace="d6")
    yield from _tool("Set how long", rounds_a_turn="6")
    yield from _tool("Add a supply", name=(supply := name()[:40]), burns="2 turns")
    yield from (_run(_GM, f"supply {it}", name=supply) for it in ("restock", "undo"))
    yield _run(_GM, "encounter start", name=(timer := name()[:40]), table=table)
    yield _run(_GM, "encounter trigger", name=timer)
    yield _press(_GM, "encounter.settle")
    yield _sheet(_ALICE, (hero := name()[:30]), "HP 2/5")
    yield _run(_ALICE, "character rest", name=hero)
    yield _press(_ALICE, "character.rested")
    yield from (_run(_ALICE, f"character {it}", name=hero) for it in ("export", "edit"))
    yield _run(_GM, "screen")


def _bestiary(name):
    block = "Armor Class 13\nHit Points 11 (2d8 + 2)\nSpeed 40 ft."
    blocks = (f"# {name()[:20]}\n{block}" for _ in range(30))
    yield _run(_GM, "npc import", file=("book.md", "\n\n".join(blocks).encode()))
    yield from (_press(_GM, f"creatures.{it}") for it in ("look", "pick", "page"))


def _refereed_fight(name):
    many = "\n".join(f"{it}: attack, skill 200" for it in ("Axe", "Bow", "Fist", "Flail", "Net"))
    yield from _new_fight("percentile")
    for speed, (who, actions) in enumerate([(_BOB, many), (_ALICE, "Axe: attack, skill 200")]):
        hero = name()[:30]
        yield _sheet(who, hero, f"Wounds 90, Initiative {90 + speed}\n{actions}")
        yield _run(who, "gear give", item="Laser", character=hero)
        yield _run(who, "initiative join", name=hero)
    yield _run(_GM, "initiative add", name=name()[:30], count=3, hp="9")
    yield _run(_GM, "initiative next")
    yield _press(_ALICE, "initiative.ask_shot", range="5")
    yield _press(_ALICE, "initiative.choose", pick="Maneuver")
    yield _press(_ALICE, "Axe")
    yield _press(_GM, "action.answer")
    yield _run(_ALICE, "undo")
    yield _run(_GM, "initiative next")
    yield _press(_BOB, "initiative.pick_action")
    yield _run(_BOB, "undo")
    yield _press(_GM, "undo.consent")
    yield _press(_BOB, "Delay")
    yield _run(_BOB, "initiative details")
    yield from (_press(_BOB, it) for it in ("initiative.pick:", "Step in"))


_CASTER = """Level 5, AC 5, HP 90, DEX 30, INT 18, Slots1 9/9, Slots2 9/9, Slots3 9/9, Luck 9/9
Has: Shield, Bless, Magic Missile, Fireball, Fire Bolt, Hellish Rebuke, Sneak Attack, Rapier
Lucky Break: rerolls, when I have rolled, if this.failed, costs 1 Luck
Brace: blocks, amount 2, when I am about to be hit, optional
Ask: Brace"""
_WYRM = """AC 5, HP 90, DEX 2, Legendary 3/3 per turn, Slots1 4/4, Slots2 2/2
Has: Parry 30, Regeneration 2, Legendary Resistance, Bane, Command, Burning Hands, Fire Bolt
Bite: attack, bonus 30, damage 1d6, twice
Breath: DEX save, DC 15, damage 2d6 fire, area, recharge 5
Sweep: attack, bonus 30, damage 1d4, when another's turn ends, costs 1 Legendary
Ask: Parry
Reminder: Its gaze is the GM's to judge."""


def _casters_and_wyrm(name, *, hidden):
    """Alice is up, and Bob comes next."""
    yield from _new_fight("d20")
    yield _run(_GM, "initiative start", mode="speed")
    for who, sheet in ((_ALICE, _CASTER), (_BOB, _CASTER.replace("DEX 30", "DEX 20"))):
        yield _sheet(who, (hero := name()[:30]), sheet)
        yield _run(who, "initiative join", name=hero)
    yield _sheet(_GM, (wyrm := name()[:30]), _WYRM)
    yield _run(_GM, "npc add", name=wyrm, hidden=hidden)
    yield _run(_GM, "initiative next")


def _spells_and_offers(name):
    """It stops with an offer still open."""
    yield from _casters_and_wyrm(name, hidden=False)
    yield _press(_ALICE, "initiative.pick_action", pick="Magic Missile")
    yield _press(_ALICE, "Cancel")
    yield _press(_ALICE, "initiative.pick_action", pick="Rapier")
    yield _press(_GM, "offer.take")
    yield _run(_ALICE, "character show")
    yield from (_press(_ALICE, it) for it in ("Bless", "Slot 2", "character.aimed"))
    yield from (_press(_ALICE, it) for it in ("Offers", "character.answer"))
    yield _run(_GM, "initiative next")
    yield from (_press(_GM, it) for it in ("Sweep", "initiative.aimed_for", "offer.settle"))
    yield _run(_GM, "initiative next")
    yield _press(_GM, "initiative.pick_action", pick="2 × Bite")


def _few_spells(name):
    yield from _new_fight("d20")
    yield _sheet(_ALICE, (hero := name()[:30]), "HP 9, Slots1 2/2, Slots2 2/2\nHas: Bless")
    yield _run(_ALICE, "initiative join", name=hero)
    yield _run(_GM, "initiative next")
    yield from (_press(_ALICE, it) for it in ("Bless", "Cancel", "More…"))


def _hidden_caster(name):
    yield from _casters_and_wyrm(name, hidden=True)
    for _ in range(2):
        yield _run(_GM, "initiative next")
    yield _press(_GM, "initiative.pick_for", pick="Burning Hands")
    yield from (_press(_GM, f"initiative.{it}") for it in ("slot_for", "aimed_for"))


def _rout(name):
    yield from _new_fight("old-school")
    yield _sheet(_GM, (newt := name()[:30]), "HP 1, morale 3\nBite: attack")
    yield _run(_GM, "npc add", name=newt, count=3)
    yield _run(_GM, "initiative next")
    yield _run(_GM, "initiative damage", name=f"{newt} 1", amount="9")
    yield _press(_GM, "Overrule")


def _npcs_play_themselves(choice):
    yield _run(_GM, "game settings")
    yield _press(_GM, "settings.group", pick="Initiative")
    yield _press(_GM, "settings.pick", pick="NPCs play themselves")
    yield _press(_GM, choice)


def _zones_and_orders(name):
    yield from _casters_and_wyrm(name, hidden=False)
    yield _run(_GM, "initiative details")
    yield _press(_GM, "Zones", zones=f"Camp (cover) - {name()[:20]} - Ford (narrow 1)", layout=[])
    yield _press(_GM, "initiative.pick:")
    yield _press(_GM, "Place, orders", orders="goes to Camp")
    yield from (_press(_GM, label) for label in ("Play by hand", "Autopilot", "Forecast"))
    yield _press(_ALICE, "initiative.pick_action", pick="Run to")
    yield _run(_BOB, "initiative details")
    yield from (_press(_BOB, label) for label in ("initiative.pick:", "initiative.lend"))
    yield _run(_GM, "initiative next")
    yield from (_press(_GM, "Play NPCs") for _ in range(2))
    yield _run(_BOB, "initiative lend", to="nobody: I am back")


def _offers_to_the_autopilots_blows(name):
    """It stops with the autopilot waiting for an answer."""
    yield from _casters_and_wyrm(name, hidden=False)
    yield from _npcs_play_themselves("On")
    yield _run(_BOB, "initiative lend", friend=_ALICE)
    for _ in range(2):
        yield from (_run(_GM, "initiative next") for _ in range(2))
        yield from (_press(_ALICE, label) for label in ("offer.take", "No"))


def _prepared_battle(name, rulebook="d20", start="Start, with"):
    yield from _new_fight(rulebook)
    text = BATTLE.replace("The ford", battle := name()[:40]).replace(
        "Wren", hero := name().partition(" ")[0]
    )
    yield _run(_GM, "battle import", form={"text": text, "name": battle})
    yield from (_press(_GM, label) for label in ("Save", "Forecast", "battle.vary"))
    yield from (_press(_GM, label) for label in ("battle.tactic", "battle.number", start))
    yield _press(_GM, "battle.start")
    yield _press("spectator", "Join")
    yield _press("spectator", "initiative.pick_hero", pick=hero)
    yield _run(_GM, "battle save", name=name()[:40])
    for _ in range(3):
        yield _run(_GM, "initiative next")
        yield from (_press(_GM, label) for label in ("Play NPCs", "initiative.move"))


def _battle_by_hand(name):
    yield from _npcs_play_themselves("Off")
    yield from _prepared_battle(name, "percentile", "battle.start")
    yield _run(_GM, "initiative details")
    yield from (_press(_GM, label) for label in ("Forecast", "battle.number"))


def _battle_on_a_card(name):
    yield from _new_fight("old-school")
    yield _sheet(_ALICE, name()[:30], "AC 12, HP 20\nAxe: attack, damage 1d8")
    yield _sheet(_GM, "Raider", "AC 10, HP 4\nSpear: attack, damage 1d4")
    yield _run(_GM, "screen")
    yield _press(_GM, "Forecast", groups="2 Raider")
    yield _run(_GM, "battle import", file=("ford.txt", BATTLE.encode()))
    yield _press(_GM, "battle.import.save")
    for entry, labels in (("3 Raider", ["battle.number"]), ("The ford", ["Start the battle"])):
        file = ("road.txt", f"- {entry}\n- {entry}".encode())
        yield _run(_GM, "table import", file=file, name=(table := name()[:30]))
        yield _press(_GM, "Save")
        yield _run(_GM, "encounter start", name=table, table=table)
        yield _run(_GM, "encounter trigger", name=table)
        yield from (_press(_GM, label) for label in ("Forecast", *labels))
    yield _run(_GM, "battle list")
    yield _press(_GM, "battle.open")


def _new_fight(rulebook):
    yield _run(_GM, "initiative end")
    yield _run(_GM, "game rulebook", name=rulebook)


def _evenings(name):
    for _ in range(2):
        yield _wait(1)
        yield _run(_ALICE, "recap")
        yield _press(_ALICE, "Add a note", note=name())
    yield from (_press(_ALICE, it) for it in ("Earlier evening", "Latest"))


def _play_by_post(_):
    for who in (_ALICE, _BOB):
        yield _run(who, "game pings", on=True)
    yield _run(_ALICE, "fight challenge", opponent=_BOB, pace="slow")
    yield _press(_BOB, "Accept")
    yield _wait(2.5)
    yield _press(_BOB, "Stop pinging")
    yield _wait(1)
    yield from (_press(who, "Skip their") for who in (_ALICE, _BOB))


def _season(_):
    for _ in range(11):
        yield _run(_ALICE, "fight challenge", opponent=_BOB)
        yield _press(_BOB, "Accept")
        yield from (_press(who, "Defend") for who in (_ALICE, _BOB, _ALICE))
        yield _run(_BOB, "fight concede")
        yield _press(_BOB, "Yes")
    yield _run(_ALICE, "fight history")
    yield _press(_ALICE, "Older")
    yield _run(_GM, "fight leaderboard")
    yield from (_press(_GM, it) for it in ("Seasons", "Close season", "Yes"))


def _tournament(_):
    yield _run(_GM, "fight tournament")
    yield from (_press(who, "Enter") for who in (_ALICE, _BOB, _GM))
    yield from (_press(_GM, it) for it in ("Make the draw", "club.walkover"))


def _won_spar(_):
    yield _run(_ALICE, "fight spar", fighter="Brawler", strength="novice")
    for _ in range(25):
        yield from (_press(_ALICE, it) for it in ("Strike", "fight.move"))
    yield _press(_ALICE, "Harder")


def claiming():
    yield _run(_GM, "screen")
    yield _press(_GM, "Claim the game")


def linking(channel, *, agreeing):
    yield from _tool("Link a private channel")
    yield _press(_GM, "screen.link", pick=channel.name)
    yield _run(_GM, "game link", channel=channel, gm_only=True)
    if agreeing:
        yield _press(_GM, "Post secrets there")


def ambush(mark, rulebook):
    """Blows are traded with a foe whose numbers are secret: first out of sight, and then in it."""
    foe, hero = foe_with(mark), "Scout"
    stats = ", ".join(f"{it} {mark}" for it in ("AC", "HP", "Wounds", "Toughness", "DEX_save"))
    skill = "bonus" if rulebook == "d20" else "skill"
    yield from _new_fight(rulebook)
    yield _sheet(_GM, foe, f"{stats}\nClaw: attack, {skill} {mark}, damage 1")
    yield _sheet(_ALICE, hero, f"HP 50, Wounds 50\nPike: attack, {skill} 200, damage 1")
    yield _run(_ALICE, "initiative join", name=hero)
    yield _run(_GM, "initiative add", name=foe, hidden=True, hide_hp=True)
    for _ in range(2):
        yield _run(_GM, "action", name="Claw", by=foe, target=hero)
        yield _run(_ALICE, "action", name="Pike", by=hero, target=foe)
        yield _press(_ALICE, "Amend", amount="double")
        yield from (_run(_ALICE, it) for it in ("undo", "recap", "screen", "initiative details"))
        yield _run(_GM, "undo")
        yield _run(_GM, "initiative reveal", name=foe)
    for _ in range(2):
        yield _run(_GM, "initiative next")
        yield _press(_ALICE, "Pike")
        yield _press(_GM, "Claw")
    yield _press(_BOB, "Catch me up")
    yield _run(_GM, "initiative end")
    yield _run(_GM, "recap")
    yield _press(_GM, "Share")
    yield _run(_GM, "npc delete", name=foe)
    yield _press(_GM, "Delete")


OPENINGS = [
    *(_bout, _career, _brawl, _play_by_post, _season, _tournament, _won_spar),
    *(_clash, _dispute, _advantage, _momentum),
    *(_crowded_tracker, _refereed_fight, _encounter, _screen, _bestiary, _evenings),
    *(_spells_and_offers, _few_spells, _hidden_caster, _rout),
    *(_zones_and_orders, _offers_to_the_autopilots_blows),
    *(_prepared_battle, _battle_by_hand, _battle_on_a_card),
    *(_long_lists, _full_rosters, _book_of_tables, _rolls, _shooting, _studies, _gunfight),
    *(_mystery, _fresh_start),
]
IN_THE_OPEN = [_refereed_fight, _spells_and_offers, _few_spells, _offers_to_the_autopilots_blows]
"""Those in which the GM touches no secret, whatever secrets the game has."""
