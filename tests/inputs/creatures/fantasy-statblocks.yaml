name: Fen Warden
ac: 15 (hide)
hp: 45
hit_dice: 6d8 + 18
stats: [16, 14, 16, 8, 12, 10]
saves:
  - constitution: 5
skillsaves:
  - stealth: 4
damage_resistances: cold; slashing from nonmagical attacks
condition_immunities: charmed
cr: 3
spells:
  - It can cast these spells (spell save DC 11).
  - 1/day each: fireball
actions:
  - name: Multiattack
    desc: The warden makes two Pole attacks.
  - name: Pole
    desc: "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) bludgeoning damage, or 7 (1d8 + 3) bludgeoning damage if used with two hands."
  - ["Marsh Gas (Recharge 5-6)", "Each creature in a 30-foot cone must make a DC 13 Constitution saving throw, taking 14 (4d6) poison damage on a failed save, or half as much on a success."]
