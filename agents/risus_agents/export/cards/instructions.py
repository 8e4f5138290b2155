"""What a line of a card can say to do."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from risus_agents.export.cards.questions import dice_behind
from risus_agents.export.cards.scenes import BOOSTS, LAST, Scene, When
from risus_gym.base.phrases import count
from risus_gym.base.records import Ints
from risus_gym.game.players import Scripted
from risus_gym.rules import choices
from risus_gym.rules.choices import PLAIN_ACTIONS, attacking, boosting, cliche_of, naming, placing, taking_up
from risus_gym.rules.options import ALWAYS_ALL_OUT, NEVER_ALL_OUT
from risus_gym.rules.records import BARE_HANDS, FIRST_ITEM

TEAM_UP, HOLD_BACK = "team up", "hold back"
BIGGEST = "your biggest cliché"
_MOST_PUMP = 4  # that a line gives as a number


class Instruction(NamedTuple):
    """Something that a line can say to do: its words, and the choice that they mean in each decision."""

    phrase: str
    choices: Ints
    sure: bool = True  # it is always possible, so it can be an occasion's last line
    unsaid: bool = False  # it is what a GM would do if the card said nothing


def instructions(scene: Scene, foes_known: bool) -> Iterator[Instruction]:
    """Yield the same instructions in the same order, whatever the decisions are. The first is sure, and the plainest.

    Foes are named only if `foes_known`.
    """
    if scene.when == When.TURN:
        return _turn(scene, foes_known)
    if scene.when in BOOSTS:
        return _boosts(scene)
    if scene.when in (When.ATTACK, When.DEFENCE, When.CONTRIBUTE):
        return _team_declarations(scene) if scene.voice.team else _declarations(scene)
    return _blow(scene) if scene.when == When.BLOW else _teamwork(scene)


def _turn(scene: Scene, foes_known: bool) -> Iterator[Instruction]:
    names = scene.names
    foes = scene.rows(1 - scene.side)
    far = names.setup.rules.zones > 1 and scene.advanced
    targets = {" the weakest foe": True, " the strongest foe": False} if len(foes) > 1 else {"": True}
    for whom, weakest in targets.items():
        attack = attacking(scene.target(weakest))
        phrase = f"attack{whom}"
        if far and whom:
            phrase += " in reach"
        if far:
            phrase += ", or advance if you can't"
        yield Instruction(phrase, np.where(scene.allows(attack), attack, choices.ADVANCE))
    if foes_known and len(foes) > 1:
        for slot, row in enumerate(foes):
            yield Instruction(f"attack {names.fighters[row]}", scene.always(attacking(slot)), sure=False)
    if scene.advanced:
        if far:
            phrase = "attack the weakest foe" if len(foes) > 1 else "attack"
            yield Instruction(phrase, attacking(scene.target(True)), sure=False)
        for name, choice in PLAIN_ACTIONS.items():
            yield Instruction(name, scene.always(choice), sure=choice in (choices.DODGE, choices.WAIT))
        for slot, name in names.gear[scene.voice.rows[0]].items():
            verb = "draw" if slot < FIRST_ITEM else "use"
            if slot == BARE_HANDS:
                verb = "go back to"
            yield Instruction(f"{verb} {name}", scene.always(taking_up(slot)), sure=False)


def _ways_to_attack(scene: Scene) -> list[bool]:
    """Whether all-out, for each way that the rules leave open."""
    rules = {scene.names.setup.sheets[row].all_out for row in scene.voice.rows}
    if rules == {ALWAYS_ALL_OUT}:
        return [True]
    return [False] if rules == {NEVER_ALL_OUT} else [False, True]


def _declarations(scene: Scene) -> Iterator[Instruction]:
    own = scene.names.cliches[scene.voice.rows[0]]
    named = [(cliche.name, scene.always(c)) for c, cliche in enumerate(own)]
    if len(named) > 1:
        biggest = Scripted("cautious").choose(scene.decisions)
        named.insert(0, (BIGGEST, biggest if scene.when == When.CONTRIBUTE else cliche_of(biggest)))
    ways = _ways_to_attack(scene)
    for name, cliches in named:
        if scene.when == When.CONTRIBUTE:
            yield Instruction(f"bring {name}", cliches)
        elif scene.when == When.DEFENCE:
            yield Instruction(f"use {name}", naming(cliches, False))
        else:
            for all_out in ways:
                holding_back = f"{HOLD_BACK}, with" if len(ways) > 1 else "use"
                verb = "go all-out with" if all_out else holding_back
                yield Instruction(f"{verb} {name}", naming(cliches, all_out))


def _team_declarations(scene: Scene) -> Iterator[Instruction]:
    """A leader's cliché is settled, and one who has no say about going all-out does as it must."""
    cliches = scene.field("contributed", scene.me)
    for all_out in _ways_to_attack(scene) if scene.when == When.ATTACK else [False]:
        wanted = naming(cliches, all_out)
        other = naming(cliches, not all_out)
        yield Instruction("go all-out" if all_out else HOLD_BACK, np.where(scene.allows(wanted), wanted, other))


def _boosts(scene: Scene) -> Iterator[Instruction]:
    setup = scene.names.setup
    sheets = [setup.sheets[row] for row in scene.voice.rows]
    shots = {"": scene.always(0)}
    if any(sheet.lucky for sheet in sheets):
        shots["spend a Lucky Shot if you have one"] = (scene.field("lucky", scene.me) > 0).astype(np.int64)
    most = max(cliche.rating for sheet in sheets for cliche in sheet.cliches) - 1 if setup.rules.pumps else 0
    for shot, lucky in shots.items():
        yield Instruction(shot or "roll with nothing extra", _boosting(scene.always(0), lucky))
        for phrase, dice, sure in _pumps(scene, most, lucky):
            yield Instruction(f"{phrase}, and {shot}" if shot else phrase, _boosting(dice, lucky), sure)


def _boosting(pumps: Ints, lucky: Ints) -> Ints:
    return np.where(lucky, boosting(pumps, True), boosting(pumps, False))


def _pumps(scene: Scene, most: int, lucky: Ints) -> Iterator[tuple[str, Ints, bool]]:
    if not most:
        return
    yield "pump all but one die", scene.rating - 1, True
    if most > 1:
        yield "pump all but two dice", np.maximum(0, scene.rating - 2), True
    for dice in range(1, min(most, _MOST_PUMP) + 1):
        yield f"pump {count(dice, 'die', 'dice')}", scene.always(dice), False
    doubles = scene.sheets["cliches"]["double_pump"][scene.decisions.which, scene.me, scene.declared("cliche")]
    theirs = "the attacker's dice" if scene.when == When.DEFENCE_BOOST else "the foe's biggest cliché"
    short = dice_behind(scene) - lucky
    for phrase, needed in ("match", short), ("outnumber", short + 1):
        enough = np.ceil(np.maximum(0, needed) / (1 + doubles)).astype(np.int64)
        yield f"pump to {phrase} {theirs} if you can", np.where(enough < scene.rating, enough, 0), True
        yield f"pump to {phrase} {theirs}, or as near as you can", np.minimum(enough, scene.rating - 1), True


def _helper(scene: Scene, biggest: bool) -> Ints:
    """A slot. With no helper left, it is the leader's."""
    rank = np.where(scene.helpers > 0, -scene.helpers if biggest else scene.helpers, LAST - scene.members)
    return np.asarray(rank.argmin(axis=1))


def _blow(scene: Scene) -> Iterator[Instruction]:
    biggest = _helper(scene, biggest=True)
    leader = scene.me - scene.rows(scene.side).start
    victims = {
        "the biggest helper": biggest,
        "the smallest helper": _helper(scene, biggest=False),
        "the leader": np.where(scene.allows(placing(leader, False)), leader, biggest),
    }
    for name, slots in victims.items():
        yield Instruction(f"give the loss to {name}", placing(slots, False))
        yield Instruction(f"have {name} volunteer", placing(slots, True), sure=False)
    hits = scene.states["hits"][np.arange(len(biggest)), scene.states["role"]]
    can_afford_it = scene.helpers.max(axis=1) > 2 * hits
    offer = np.where(can_afford_it, placing(biggest, True), choices.MAX_CHOICES - 1)  # which is never a legal choice
    yield Instruction("have the biggest helper volunteer without falling", offer, sure=False)


def _teamwork(scene: Scene) -> Iterator[Instruction]:
    if scene.when == When.FORM:
        yield Instruction("fight apart", scene.always(choices.FIGHT_APART))
        yield Instruction(TEAM_UP, scene.always(choices.TEAM_UP))
    elif scene.when == When.LEAD:
        yield Instruction("let the first listed lead", scene.members.argmax(axis=1), unsaid=True)
        for slot, row in enumerate(scene.rows(scene.side)):
            yield Instruction(f"let {scene.names.fighters[row]} lead", scene.always(slot), sure=False)
    else:
        yield Instruction("stay together", scene.always(choices.STAY_TOGETHER), unsaid=True)
        yield Instruction("disband", scene.always(choices.DISBAND))
