"""The map of a fight that has zones: the zones, their links, and who is in each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from string import ascii_uppercase

from bot.pictures import palette
from bot.pictures.canvas import MARGIN, WIDTH, Canvas
from bot.pictures.frame import brief, draw_heading
from bot.pictures.lettering import legible, text_width, wrap
from bot.pictures.palette import mix
from bot.pictures.picture import Picture, fits_alt_text
from bot.pictures.sides import drawn_name, health_of
from bot.pictures.zone_crowd import (
    FATE_SIGNS,
    Huddle,
    Label,
    Team,
    arrange,
    draw_label,
    fate_of,
    fold,
    strike,
    thin_out,
)
from bot.pictures.zone_layout import Plot, SitePlan, plan_of
from rules.combat.view import CombatantView, View
from rules.combat.zones import COVER, HIGH, Ground, Zone
from rules.sides import ENEMIES, PARTY, side_key

_NO_ZONES = Ground((Zone("Everyone"),))
_PADDING, _RADIUS, _LINE = 6, 8, 12
_SCENERY_WIDTH, _SCENERY_HEIGHT = 54, 30
_KEY_LINE, _MOST_KEYED_SIDES = 15, 6
_ROAD = mix(palette.FAINT, palette.MUTED, 0.6)
_TINTS = {COVER: palette.GREEN, HIGH: palette.VIOLET}
# A picture's palette merges colours that agree in each channel's top four bits. These do not.
_FLOORS = {COVER: (24, 52, 54), HIGH: (44, 38, 74)}
_OTHER_FLOOR = (54, 42, 44)

Crowds = Sequence[Sequence[CombatantView]]
"""Who is in each zone."""


def draw_map(view: View) -> Picture:
    """Draw the zones and their links, with everyone in the view in their own zone."""
    ground = view.ground or _NO_ZONES
    plan, teams = plan_of(ground), teams_of(view.lines)
    lines = [replace(line, standing="acted") for line in view.lines] if view.ended else view.lines
    crowds: list[list[CombatantView]] = [[] for _ in ground.zones]
    for line in lines:
        crowds[line.zone if view.ground else 0].append(line)
    key = _key(view, teams, plan)
    canvas = Canvas(plan.bottom + 6 + _KEY_LINE * len(key))
    acting = None if view.ended else view.acting
    stage = "Fight over" if view.ended else f"Round {view.round}" if view.round else "Not begun"
    draw_heading(canvas, stage, f"▶ {drawn_name(acting.label)}" if acting else "")
    for zone, plot, crowd in zip(ground.zones, plan.plots, crowds, strict=True):
        _draw_floor(canvas, zone, plot, is_lit=any(line.standing == "acting" for line in crowd))
    for _, road in plan.roads:
        canvas.line(road, _ROAD, 3.5)
        for x, y in road:
            canvas.circle(x, y, 3.25, _ROAD)
    for place, crowd in enumerate(crowds):
        room = _draw_signs(canvas, ground, plan, place)
        labels = arrange(crowd, teams, room)
        _draw_scenery(canvas, ground.zones[place], room, labels)
        for label in labels:
            draw_label(canvas, label)
    _draw_key(canvas, key, plan.bottom + 11)
    opening = f"Map. {stage}." + (f" {brief(acting.label)} is up." if acting else "")
    tellings = (f"{opening} {telling}" for telling in _tellings(ground, crowds, teams))
    return canvas.picture(next(filter(fits_alt_text, tellings), opening))


def teams_of(lines: Sequence[CombatantView]) -> dict[str, Team]:
    """Give each side a shape and a colour that do not depend on the order of play."""
    usual = [side_key(PARTY), side_key(ENEMIES)]
    played = {side_key(line.side) for line in lines if line.owner_id is not None}
    spellings = sorted({line.side for line in lines})
    names = {side_key(side): side for side in reversed(spellings)}
    keys = sorted(names, key=lambda key: (key != usual[0], key not in played, key != usual[1], key))
    # The enemies are red even before any hero has joined.
    first = int(not played and keys[:1] == usual[1:])
    teams = {key: Team(names[key], index) for index, key in enumerate(keys, first)}
    return {side: teams[side_key(side)] for side in spellings}


def _draw_floor(canvas: Canvas, zone: Zone, plot: Plot, is_lit: bool) -> None:
    floor = _floor(zone)
    edge = mix(floor, palette.GOLD, 0.7) if is_lit else mix(floor, _tint(zone), 0.3)
    canvas.box(*plot, edge, _RADIUS)
    canvas.box(plot.x + 1, plot.y + 1, plot.width - 2, plot.height - 2, floor, _RADIUS - 1)


def _draw_scenery(canvas: Canvas, zone: Zone, room: Plot, labels: Sequence[Label]) -> None:
    """Draw faint peaks, a wall or a gateway in the lower right corner, if nobody is there."""
    left, top = room.right - _SCENERY_WIDTH, room.bottom - _SCENERY_HEIGHT
    if top < room.y or any(label.x + label.width > left and label.bottom > top for label in labels):
        return
    x, y, ink = room.right - 1, room.bottom - 2, mix(_floor(zone), _tint(zone), 0.16)
    if HIGH in zone.features:
        outline = ((-52, 0), (-37, -17), (-31, -11), (-19, -27), (0, 0))
        canvas.polygon([(x + across, y + down) for across, down in outline], ink, 0.5)
    elif COVER in zone.features:
        for course in range(3):
            for brick in range(4 - course):
                inset = 12 + 13.5 * (brick + course / 2)
                canvas.box(x - inset, y - 6 - 7.5 * course, 12, 6, ink, 1)
    elif zone.narrow:
        canvas.box(x - 34, y - 26, 34, 6, ink, 1)
        for post in (x - 31, x - 11):
            canvas.box(post, y - 18.5, 8, 18.5, ink, 1)


def _floor(zone: Zone) -> palette.Colour:
    return _FLOORS.get(zone.features[0], _OTHER_FLOOR) if zone.features else palette.PANEL


def _tint(zone: Zone) -> palette.Colour:
    return _TINTS.get(zone.features[0], palette.AMBER) if zone.features else palette.MUTED


def _draw_signs(canvas: Canvas, ground: Ground, plan: SitePlan, place: int) -> Plot:
    """Write a zone's name, marks and undrawn links. Return the room that is left for people."""
    zone, plot = ground.zones[place], plan.plots[place]
    x, y, width = plot.x + _PADDING, plot.y + 11, plot.width - 2 * _PADDING
    others = sorted(sum(link) - place for link in plan.undrawn if place in link)
    indent = 0.0
    if others:
        canvas.box(x - 1, y - 6, 12, 12, palette.AMBER, 3)
        letter = ascii_uppercase[place]
        canvas.text(x + 5, y, letter, 10, palette.CARD, bold=True, align="centre")
        indent = 14
    name = drawn_name(zone.name)
    size = 12 if text_width(name, 12, True) <= width - indent else 10
    taken = 0.0
    for row in wrap(name, width - indent, size, True, lines=2):
        taken = indent + canvas.text(x + indent, y, row, size, bold=True, width=width - indent)
        y += _LINE
    if marks := _marks(zone, width):
        if taken + 8 + text_width(marks, 10) <= width:
            canvas.text(x + width, y - _LINE, marks, 10, _tint(zone), align="right")
        else:
            canvas.text(x, y, marks, 10, _tint(zone), width=width)
            y += _LINE
    if others:
        canvas.text(x, y, f"↔ {_letters(others, width - 12)}", 10, palette.AMBER, width=width)
        y += _LINE
    return Plot(x, y - 2, width, plot.bottom - 4 - (y - 2))


def _marks(zone: Zone, width: float) -> str:
    """List as many of a zone's marks as fit on a line, and count the rest."""
    marks = [legible(mark) for mark in zone.marks]
    text = ""
    for shown in range(len(marks), 0, -1):
        text = ", ".join(marks[:shown]) + f" +{len(marks) - shown}" * (shown < len(marks))
        if text_width(text, 10) <= width:
            break
    return text


def _letters(places: Sequence[int], width: float) -> str:
    spaced = " ".join(ascii_uppercase[place] for place in places)
    return spaced if text_width(spaced, 10) <= width else spaced.replace(" ", "")


KeyEntry = tuple[str, str, palette.Colour]
"""A sign, what it means, and the sign's colour."""


def _key(view: View, teams: Mapping[str, Team], plan: SitePlan) -> list[list[KeyEntry]]:
    """Return the lines of the key, which explains only what is on the map."""
    entries: list[KeyEntry] = []
    ordered = sorted(set(teams.values()), key=lambda team: team.index)
    keyed = [team for team in ordered if team.index < _MOST_KEYED_SIDES]
    for team in keyed:
        members = [line for line in view.lines if teams[line.side] == team]
        name = wrap(drawn_name(team.name), 84, 10, lines=1)[0]
        standing = sum(line.is_standing for line in members)
        entries.append((team.emblem(), f"{name}: {standing} of {len(members)}", team.colour))
    if keyed != ordered:
        entries.append((f"{_MOST_KEYED_SIDES + 1}+", "other sides", palette.TEXT))
    fates = sorted({fate_of(line) for line in view.lines} - {""})
    entries += [(FATE_SIGNS.get(fate, ""), fate, palette.TEXT) for fate in fates]
    if plan.undrawn:
        entries.append(("↔", "also linked to", palette.AMBER))
    rows: list[list[KeyEntry]] = [[]]
    for entry in entries:
        if sum(map(_key_width, [*rows[-1], entry])) > WIDTH - MARGIN:
            rows.append([])
        rows[-1].append(entry)
    return rows


def _key_width(entry: KeyEntry) -> float:
    sign, meaning, _ = entry
    return text_width(sign, 10) + 3 + text_width(meaning, 10) + 12


def _draw_key(canvas: Canvas, rows: Sequence[Sequence[KeyEntry]], top: float) -> None:
    for number, row in enumerate(rows):
        x, y = float(MARGIN), top + number * _KEY_LINE
        for entry in row:
            sign, meaning, colour = entry
            start = x + canvas.text(x, y, sign, 10, colour) + 3 * bool(sign)
            if meaning == "down":
                strike(canvas, start, y, text_width(meaning, 10))
            canvas.text(start, y, meaning, 10, palette.MUTED)
            x += _key_width(entry)


def _tellings(ground: Ground, crowds: Crowds, teams: Mapping[str, Team]) -> Iterator[str]:
    """Yield accounts of who is where, each shorter than the last."""
    names, marked = [zone.name for zone in ground.zones], [str(zone) for zone in ground.zones]
    folded = [fold(crowd, teams) for crowd in crowds]
    pairs = ", ".join(f"{names[first]} to {names[last]}" for first, last in ground.links)
    links = f" Links: {pairs}." if pairs else ""
    yield _tell(marked, folded, health=True) + links
    yield _tell(marked, folded) + links
    yield _tell(marked, folded)
    for named in (8, 4, 2, 1, 0):
        yield _tell(names, [thin_out(huddles, named) for huddles in folded])
    for length in (30, 15):
        yield " ".join(
            f"{name[:length]}: {sum(line.is_standing for line in crowd)} standing."
            for name, crowd in zip(names, crowds, strict=True)
        )


def _tell(zones: Sequence[str], crowds: Sequence[Sequence[Huddle]], health: bool = False) -> str:
    sentences = []
    for zone, huddles in zip(zones, crowds, strict=True):
        sides = [
            f"{brief(team.name)}: {', '.join(_told(huddle, health) for huddle in members)}"
            for team, members in groupby(huddles, lambda huddle: huddle.team)
            if team
        ]
        sentences.append(f"In {zone}, {'; '.join(sides) or 'nobody'}.")
    return " ".join(sentences)


def _told(huddle: Huddle, health: bool) -> str:
    count = len(huddle.members)
    name = brief(huddle.name) + f" ×{count}" * (count > 1) if huddle.name else f"+{count}"
    notes: list[str] = [huddle.fate] if huddle.fate else []
    if health and huddle.is_standing:
        states = Counter(filter(None, map(health_of, huddle.members)))
        notes += [
            state if count == 1 else f"{many} at {state}" if "/" in state else f"{many} {state}"
            for state, many in states.items()
        ]
    return f"{name} ({', '.join(notes)})" if notes else name
