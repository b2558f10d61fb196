"""Four heroes from the library fight three imported creatures to the end, by presses alone."""

import re

from tests.support.table import LoadedDice, controls_of, labels_of
from tests.support.trackers import acting, board, board_text, write_sheet

HEROES = {
    "Brann": """Level 5, AC 18, HP 49, STR 18, DEX 12, CON 16, Hit_die 10
Has: Longsword, Extra Attack, Second Wind, Action Surge""",
    "Wick": """Level 5, AC 16, HP 38, DEX 18, CON 14, DEX_save 7
Has: Rapier, Sneak Attack, Uncanny Dodge""",
    "Oda": """Level 5, AC 18, HP 38, STR 14, CON 14, WIS 18, Slots1 4/4, Slots2 3/3, Slots3 2/2
Has: Sacred Flame, Bless, Healing Word, Guiding Bolt""",
    "Ilse": """Level 5, AC 13, HP 32, DEX 14, CON 14, INT 18, Slots1 4/4, Slots2 3/3, Slots3 2/2
Has: Fire Bolt, Fireball, Magic Missile, Shield""",
}
FOES = """Mire Witch
Medium humanoid, neutral evil
Armor Class 12
Hit Points 58 (13d8)
Speed 30 ft.
STR DEX CON INT WIS CHA
9 (-1) 14 (+2) 10 (+0) 16 (+3) 12 (+1) 11 (+0)
Challenge 3 (700 XP)
Spellcasting. The witch is a 3rd-level spellcaster. Its spellcasting ability is Intelligence \
(spell save DC 13, +5 to hit with spell attacks). It has these spells prepared:
Cantrips (at will): fire bolt
1st level (4 slots): magic missile, shield
2nd level (2 slots): scorching ray
Actions
Sickle. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) slashing damage.

Peat Hulk
Large giant, chaotic evil
Armor Class 13
Hit Points 68 (8d10 + 24)
Speed 30 ft.
STR DEX CON INT WIS CHA
17 (+3) 10 (+0) 16 (+3) 6 (-2) 9 (-1) 6 (-2)
Challenge 3 (700 XP)
Regeneration. The hulk regains 6 hit points at the start of its turn. If it takes fire damage, \
this trait doesn't function at the start of its next turn. The hulk dies only if it starts its \
turn with 0 hit points and doesn't regenerate.
Actions
Multiattack. The hulk makes two fist attacks.
Fist. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) bludgeoning damage.

Reed Dragon
Large dragon, lawful evil
Armor Class 15
Hit Points 85 (10d10 + 30)
Speed 40 ft., fly 60 ft.
STR DEX CON INT WIS CHA
18 (+4) 10 (+0) 16 (+3) 12 (+1) 11 (+0) 14 (+2)
Damage Immunities acid
Challenge 5 (1,800 XP)
Legendary Resistance (1/Day). When it fails a saving throw, it can succeed instead.
Actions
Bite. Melee Weapon Attack: +6 to hit, reach 10 ft., one target. Hit: 9 (1d10 + 4) piercing damage.
Tail. Melee Weapon Attack: +6 to hit, reach 10 ft., one target. Hit: 4 (1d4 + 2) bludgeoning damage.
Sour Breath (Recharge 5-6). The dragon exhales a 30-foot cone. Each creature in that area must \
make a DC 13 Dexterity saving throw, taking 14 (4d6) acid damage on a failed save, or half as much \
damage on a successful one.
Legendary Actions
The dragon can take 2 legendary actions.
Tail Attack. The dragon makes a tail attack.
"""
FOE_NAMES = ("Mire Witch", "Peat Hulk", "Reed Dragon")
SEED = 10
"""One with which the party wins, and all of `_MUST_HAPPEN` does. The other checks hold for any."""
MOST_STEPS = 200
_FORM = 9
"""The type of an answer that opens a form."""
_MUST_HAPPEN = (
    r"\*\*Brann\*\*: Action Surge",
    r"\*\*Wick\*\*: Rapier → .* \(Sneak Attack\)",
    r"\*\*Oda\*\*: Concentration",
    r"\*\*Oda\*\*: Healing Word → .* no longer Dying",
    r"Death save",
    r"\*\*Mire Witch\*\*: Scorching Ray",
    r"\*\*Peat Hulk\*\*: Regeneration · heals \*\*6\*\*",
    r"\*\*Peat Hulk\*\*: .*Regeneration stopped",
    r"\*\*Reed Dragon\*\*: Tail Attack",
    r"Sour Breath recharges",
    r"Legendary Resistance",
)


class Evening:
    """Everyone plays as a sensible person would, from what the messages show them."""

    def __init__(self, table, players):
        self.table, self.gm, self.players = table, table.gm, players
        self.has_restarted, self.taken, self.spells = False, set(), None

    def line(self, name):
        lines = board(self.table).embeds[0].description.splitlines()
        return next(line for line in lines if name in line)

    def standing(self, names):
        return [name for name in names if "~~" not in self.line(name)]

    def offer(self):
        asking = (each for each in self.table.spectator.history() if "No" in labels_of(each))
        return next(asking, None)

    def panel(self):
        return self.spells or board(self.table)

    def actions(self):
        controls = [each.to_dict() for each in self.panel().components[0].children]
        return [each["label"] for control in controls for each in control.get("options", [control])]

    async def use(self, person, label):
        message = self.panel()
        is_menu = "options" in controls_of(message)[0]
        answer = await (person.pick if is_menu else person.press)(message, label)
        assert self.spells or not answer.private, answer.text
        self.spells = self.spells and answer.messages[0]

    async def aim(self, person, targets):
        answer = await person.pick(self.panel(), *targets, menu="Target")
        self.spells = self.spells and answer.messages[0]

    async def step(self):
        if offer := self.offer():
            await self.answer(offer)
            return
        name = acting(self.table)
        person = self.players.get(name, self.gm)
        if "Spells (GM)" in self.actions():
            self.spells = (await person.press(board(self.table), "Spells")).message
        for label, targets in self.plans(name):
            if found := [each for each in self.actions() if each.startswith(label)]:
                is_spell = found[0].endswith("…")
                if is_spell:
                    await self.use(person, label)
                await self.aim(person, targets)
                await self.use(person, self.actions()[0] if is_spell else label)
                break
        else:
            await person.press(board(self.table), "Next")
        self.spells = None
        if not self.offer() and acting(self.table) != name:
            await self.lash_out()

    def plans(self, name):
        """Return what someone would like to do, the best first, each with its targets."""
        heroes, foes = self.standing(HEROES), self.standing(FOE_NAMES)
        fallen = [each for each in HEROES if "Dying" in self.line(each)]
        points = re.search(r"(\d+)/(\d+) HP", self.line(name))
        is_hurt = points and 2 * int(points[1]) < int(points[2])
        is_first_round = "Round 1" in board(self.table).embeds[0].title
        return {
            "Brann": [
                *[("Second Wind", [name])] * bool(is_hurt),
                ("Action Surge", [name]),
                ("2 × Longsword", foes[1:2] or foes),
            ],
            "Wick": [("Rapier", foes[:1])],
            "Oda": [
                *[("Bless", heroes[:3])] * is_first_round,
                *[("Healing Word", fallen[:1])] * bool(fallen),
                ("Sacred Flame", foes[:1]),
            ],
            "Ilse": [
                *[("Fireball", foes)] * (not is_first_round),
                ("Magic Missile", foes[:1]),
                ("Fire Bolt", foes[:1]),
            ],
            "Mire Witch": [("Scorching Ray", heroes[-2:]), ("Fire Bolt", heroes[-1:])],
            "Peat Hulk": [("2 × Fist", heroes[1:2] or heroes)],
            "Reed Dragon": [("Sour Breath", heroes[1:] or heroes), ("Bite", heroes[-1:])],
        }[name]

    async def answer(self, offer):
        if not self.has_restarted:
            before = board_text(self.table)
            await self.table.restart()
            assert (board_text(self.table), self.offer().id) == (before, offer.id)
            self.has_restarted = True
        [owner] = re.findall(r"❓ \*\*(\w+)\*\* can use", offer.content)
        [label, _] = labels_of(offer)
        actor, action, harm = re.findall(r"⏸️ (.+): (.+) → .*, (\d+) damage", offer.content)[0]
        told = (await self.players[owner].press(offer, label)).messages[0].content
        landing = f"{actor}: {action} → **{owner}**"
        if label.startswith("Shield"):
            assert f"{landing} · **Miss**" in told
        else:
            [taken] = re.findall(r"Uncanny Dodge\) · .*? · \*\*(\d+)\*\* damage", told)
            assert int(taken) == int(harm) // 2
        self.taken.add(label)

    async def lash_out(self):
        """The GM takes a legendary action whenever one has just been offered to them."""
        details = await self.gm.press(board(self.table), "Details")
        if any(label.startswith("Tail") for label in labels_of(details)):
            aiming = await self.gm.press(details, "Tail")
            if "Pick the target" in aiming.text:
                await self.gm.pick(aiming, self.standing(HEROES)[-1])


async def test_a_level_five_party_beats_a_caster_a_regenerator_and_a_dragon(table):
    gm = table.gm
    table.dice = table.bot.dice = LoadedDice(SEED)
    players = {name: table.join(name.lower()) for name in HEROES}
    await table.change_setting("Fights", "Pictures", "Off")
    await gm.run("game rulebook", name="d20")
    for name, player in players.items():
        await write_sheet(player, name, HEROES[name])
    await gm.press(await gm.fill(await gm.run("npc import"), text=FOES), "Save all")
    await gm.run("initiative start")
    for player in players.values():
        await player.press(board(table), "Join")
    for name in FOE_NAMES:
        await gm.run("npc add", name=name)
    assert "Rolled once" in board_text(table)
    await gm.press(board(table), "Next")

    evening, first_call = Evening(table, players), len(table.env.http_requests)
    for _ in range(MOST_STEPS):
        if not evening.offer() and not (evening.standing(FOE_NAMES) and evening.standing(HEROES)):
            break
        await evening.step()
    story = "\n".join(message.content for message in table.spectator.history())

    bodies = [call.json for call in table.env.http_requests[first_call:] if call.json]
    assert not any(body.get("type") == _FORM for body in bodies), "someone had to type"
    assert "⚠️" not in story
    assert not re.search(r"/(58|68|85) HP", story), "a foe's hit points were told"

    for between in story.split("**Reed Dragon** is up."):
        assert between.count("Tail Attack →") <= 2
    for turn in story.split(" is up."):
        assert turn.count("(Sneak Attack)") <= 1
    for after_fire in story.split("Regeneration stopped for")[1:]:
        assert "Regeneration · heals" not in after_fire.partition("Regeneration stopped ends")[0]
    assert story.count(": Sour Breath") <= 1 + story.count("Sour Breath recharges")
    assert story.count("Legendary Resistance") <= 1

    survivors = evening.standing(FOE_NAMES)
    assert "Fallen: " in (await gm.run("initiative end")).text
    for name, player in players.items():
        card = (await player.run("character show")).text
        [most] = re.findall(r"HP (\d+)", HEROES[name])
        told = re.findall(rf"\*\*{name}\*\*[^→\n]* (\d+)/{most} HP", story)
        assert f"**HP** {[most, *told][-1]}/{most}" in card
    wizard = (await players["Ilse"].run("character show")).text
    left = sum(map(int, re.findall(r"\*\*Slots\d\*\* (\d)/", wizard)))
    spells = r"\*\*Ilse\*\*: (?:Shield|Fireball|Magic Missile.* slots left)"
    assert left == 9 - len(re.findall(spells, story))

    assert survivors == []
    assert (evening.has_restarted, evening.taken) == (True, {"Shield", "Uncanny Dodge"})
    assert [told for told in _MUST_HAPPEN if not re.search(told, story)] == []
