"""What a line of a card can ask: things that a GM can see at a glance."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_agents.export.cards.scenes import BOOSTS, DEFENDING, Scene, When
from risus_gym.base.records import Bools, Ints, view
from risus_gym.rules.pools import declared_dice
from risus_gym.rules.records import ATTACKER, DEFENDER, Setup


class Question(NamedTuple):
    """Something that a line can ask, with the answer in each decision.

    A number has one phrase, with {} for its range. A yes-or-no has a phrase for no and a phrase for yes.
    """

    phrases: tuple[str, ...]
    values: NDArray[Any]


def questions(scene: Scene) -> Iterator[Question]:
    """Yield the same questions in the same order, whatever the decisions are."""
    yield from _of_the_sides(scene)
    if scene.when in (When.FORM, When.LEAD):
        standing = scene.of_side("health", scene.side) > 0
        biggest = (scene.of_side("dice", scene.side).max(axis=2) * standing).max(axis=1)
        yield Question(("your side's biggest cliché is at {}",), biggest)
        return
    yield from _of_the_team(scene) if scene.voice.team else _of_oneself(scene)
    if scene.when <= When.DEFENCE_BOOST:
        yield from _of_the_foe(scene)
        yield from _of_the_exchange(scene)
    if scene.advanced:
        yield from _of_advanced_combat(scene)


def dice_behind(scene: Scene) -> Ints:
    """Return how far the decider is behind the attacker, or behind the defender's biggest cliché, before any boost."""
    if scene.when == When.DEFENCE_BOOST:
        return _pools(scene, ATTACKER) - _pools(scene, DEFENDER)
    return np.asarray(scene.field("dice", scene.foe).max(axis=1) - _pools(scene, ATTACKER))


def _pools(scene: Scene, role: int) -> Ints:
    """The dice that a role has declared so far."""
    decisions = scene.decisions
    dice = np.zeros(len(scene.legal), np.int64)
    for place in np.unique(decisions.which).tolist():
        rows = np.flatnonzero(decisions.which == place)
        found = np.zeros(len(rows), np.int64)
        declared_dice.sized(len(rows))(view(Setup, decisions.setups, place), decisions.states.take(rows), role, found)
        dice[rows] = found
    return dice


def _either(phrase: str, holds: NDArray[Any]) -> Question:
    """A yes-or-no, from a phrase with the word "is"."""
    return Question((phrase.replace(" is ", " isn't ", 1), phrase), holds > 0)


def _of_the_sides(scene: Scene) -> Iterator[Question]:
    ours, theirs = (scene.of_side("health", side) > 0 for side in (scene.side, 1 - scene.side))
    yield Question(("your side has {} standing",), ours.sum(axis=1))
    yield Question(("the foes have {} standing",), theirs.sum(axis=1))
    yield Question(("the foes aren't a team", "the foes are a team"), scene.states["teamed"][:, 1 - scene.side] > 0)
    yield Question(("this isn't the last round", "this is the last round"), scene.states["rounds_left"] == 1)
    whose = "the foe's" if scene.when <= When.DEFENCE_BOOST else "the foes'"
    yield Question((whose + " biggest cliché is at {}",), scene.field("dice", scene.foe).max(axis=1))


def _of_the_team(scene: Scene) -> Iterator[Question]:
    helpers = scene.helpers
    yield Question(("the leader is at {}",), (scene.members - helpers).max(axis=1))
    for dice in (1, 2, 3):
        yield Question((f"no helper is at {dice}", f"a helper is at {dice}"), (helpers == dice).any(axis=1))
    yield Question(("no doubled pool is waiting", "a doubled pool is waiting"), scene.field("doubled", scene.me) > 0)
    if scene.when == When.BLOW:
        hits = scene.states["hits"][np.arange(len(helpers)), scene.states["role"]]
        yield Question(("you take just one hit", "you take several hits"), hits > 1)


def _of_oneself(scene: Scene) -> Iterator[Question]:
    dice = scene.field("dice", scene.me)
    cliches = scene.names.cliches[scene.voice.rows[0]]
    for c, cliche in enumerate(cliches):
        name = cliche.name.replace("{}", "{ }")
        yield Question((f"your {name} is at {{}}",), dice[:, c])
        if scene.when in BOOSTS and len(cliches) > 1:
            yield Question((f"you aren't using {name}", f"you are using {name}"), scene.declared("cliche") == c)
    if scene.when in BOOSTS and len(cliches) > 1:
        yield Question(("the cliché you are using is at {}",), scene.rating)


def _of_the_foe(scene: Scene) -> Iterator[Question]:
    dice = scene.field("dice", scene.foe)
    theirs = dice.max(axis=1)
    mine = (scene.members - scene.helpers if scene.voice.team else scene.field("dice", scene.me)).max(axis=1)
    subject = "the leader's cliché" if scene.voice.team else "your biggest cliché"
    whose = "the foe's biggest" if scene.voice.team else "the foe's"
    comparisons = {"smaller than": mine < theirs, "bigger than": mine > theirs, "the same size as": mine == theirs}
    for how, holds in comparisons.items():
        yield _either(f"{subject} is {how} {whose}", holds)
    yield Question(("the foe has no Lucky Shot", "the foe has a Lucky Shot"), scene.field("lucky", scene.foe) > 0)


def _of_the_exchange(scene: Scene) -> Iterator[Question]:
    if scene.when in (When.ATTACK_BOOST, *DEFENDING):
        yield _either("the attack is all-out", scene.states["all_out"])
    if scene.when in DEFENDING:
        attack = _pools(scene, ATTACKER)
        cliche = scene.states["cliche"][:, ATTACKER]
        yield Question(("the attacker's pool is {}",), attack)
        yield Question(("the attacker didn't pump", "the attacker pumped"), scene.states["pump"][:, ATTACKER] > 0)
        inappropriate = scene.sheets["cliches"]["inappropriate"][scene.decisions.which, scene.foe, cliche]
        yield Question(
            ("the attacker's cliché is appropriate", "the attacker's cliché is inappropriate"), inappropriate
        )
    if scene.when in BOOSTS:
        behind = dice_behind(scene)
        theirs = "the attacker" if scene.when in DEFENDING else "the foe's biggest cliché"
        for phrase, holds in ("fewer dice than", behind > 0), ("more dice than", behind < 0):
            yield Question((f"you have no {phrase} {theirs}", f"you have {phrase} {theirs}"), holds)


def _is_badly_hurt(scene: Scene, rows: Ints) -> Bools:
    return np.asarray(2 * scene.field("health", rows) <= scene.sheets["max_health"][scene.decisions.which, rows])


def _of_advanced_combat(scene: Scene) -> Iterator[Question]:
    me, foe = scene.me, scene.foe
    gap = np.abs(scene.field("zone", me) - scene.field("zone", foe))
    held = scene.field("hand", foe)
    yield Question(("you have over half your health", "you are down to half health"), _is_badly_hurt(scene, me))
    yield Question(("the foe has over half its health", "the foe is down to half health"), _is_badly_hurt(scene, foe))
    yield Question(("the foe is in another zone", "the foe is in your zone"), gap == 0)
    yield Question(("you have a weapon in hand", "your hands are empty"), scene.field("hand", me) == 0)
    yield Question(("the foe has a weapon in hand", "the foe's hands are empty"), held == 0)
    reach = scene.sheets["gear"]["reach"][scene.decisions.which, foe, held]
    yield Question(("the foe can't reach you", "the foe can reach you"), reach >= gap)
    if scene.when not in DEFENDING:
        yield _either("the foe is dodging", scene.field("dodging", foe))
