"""What has changed between two positions, and where a fight has got to."""

from collections.abc import Iterator

from risus_gym.base.phrases import count, listed
from risus_gym.game.fight import Position, names_of, setup_of, state_of
from risus_gym.game.wording import Status, describe
from risus_gym.rules.choices import boosting
from risus_gym.rules.records import ATTACKER, BLOW, BOOST, DAMAGE, is_declaring


def changes(before: Position, after: Position) -> Iterator[str]:
    """A sentence for each fighter whose dice or health have changed, and for a team or a fight that ends."""
    was = state_of(before)
    now = state_of(after)
    pairs = list(zip(before.fighters, after.fighters, strict=True))
    if now.wave > was.wave:
        yield f"That fight is won. {_which_fight(after)} begins."
        yield from _recovery(after, [pair for pair in pairs if pair[0].side == 0])
        return
    for old, new in pairs:
        yield from _condition(old, new)
    yield from broken_teams(before, after)
    if after.over:
        held = all(any(f.standing for f in after.fighters if f.side == side) for side in range(2))
        yield ("The aggressor has run out of time. " if held else "") + after.prompt + "."
    elif now.rounds_left < was.rounds_left:
        yield f"{_rounds_left(after)}."


def broken_teams(before: Position, after: Position) -> Iterator[str]:
    """A sentence for each team that has ended while the fight goes on."""
    was = state_of(before)
    for side in range(2):
        if was.teamed[side] and not state_of(after).teamed[side] and not after.over:
            yield f"{names_of(before.fight).unit(was, was.leader[side])} breaks up."


def movements(before: Position, after: Position) -> list[str]:
    """A sentence for each fighter who has moved to another zone in the same fight."""
    pairs = zip(before.fighters, after.fighters, strict=True)
    same_fight = state_of(before).wave == state_of(after).wave
    return [f"{new.name} is in zone {new.zone}." for old, new in pairs if same_fight and old.zone != new.zone]


def _condition(old: Status, new: Status) -> Iterator[str]:
    changed = [str(now) for was, now in zip(old.cliches, new.cliches, strict=True) if was != now]
    if new.health != old.health:
        changed.append(f"{new.health} health")
    if changed:
        yield f"{new.name} is {'at' if new.standing else 'out, at'} {', '.join(changed)}."


def _recovery(after: Position, party: list[tuple[Status, Status]]) -> Iterator[str]:
    """The last blow and the rest that follows it come in one step, so this compares with before the blow."""
    recover = after.fight.scenario.rules.rest_after(state_of(after).wave - 1)
    if after.fight.scenario.rules.brevet:
        yield "Brevet dice are lent afresh."
    if recover == 0:
        yield "Nothing is recovered."
    elif recover == "all":
        yield "All losses are recovered."
    else:
        health = f" and {recover} health" if party[0][1].health is not None else ""
        yield f"Everyone recovers up to {count(recover, 'die', 'dice')} in each cliché{health}."
    for old, new in party:
        yield from _condition(old, new)
    yield f"Now facing {listed([foe.name for foe in after.fighters if foe.side == 1 and foe.standing])}."


def _which_fight(position: Position) -> str:
    setup = setup_of(position.fight)
    won = setup.progress.fights_won
    return f"Fight {won + state_of(position).wave + 1} of {won + setup.waves}"


def _rounds_left(position: Position) -> str:
    left = state_of(position).rounds_left
    return f"{left} rounds are left" if left > 1 else "This is the last round"


def stage(position: Position) -> str | None:
    """Which fight of a gauntlet this is, and how long the aggressor has, if either applies."""
    setup = setup_of(position.fight)
    state = state_of(position)
    parts = []
    if setup.waves + setup.progress.fights_won > 1:
        parts.append(f"{_which_fight(position)}.")
    if state.rounds_left and not position.over:
        parts.append(f"{_rounds_left(position)}.")
    return " ".join(parts) or None


def absences(position: Position) -> dict[str, str]:
    """By name, why each fighter who isn't standing takes no part."""
    scenario = position.fight.scenario
    wave = state_of(position).wave
    won = setup_of(position.fight).progress.fights_won
    standing = {fighter.name for fighter in position.fighters if fighter.standing}
    reasons = {}
    for name, fighter in zip(scenario.names, scenario.fighters, strict=True):
        if fighter.wave > wave + 1:
            reasons[name] = f"waiting for fight {won + fighter.wave}"
        elif name not in standing:
            reasons[name] = "gone" if wave == 0 and fighter.now and fighter.now.gone else "out"
    return reasons


def hits_to_land(position: Position) -> int:
    """Return the hits on whoever is now to take damage or place a team's loss. At any other time there are none."""
    state = state_of(position)
    return state.hits[state.role] if state.phase in (DAMAGE, BLOW) else 0


def chooser(position: Position) -> Status:
    """The fighter who is taking a turn, defending, or bringing a cliché to a team."""
    state = state_of(position)
    return position.fighters[state.who[state.role]]


def summaries(position: Position, side: int) -> dict[str, str]:
    """Return a line about each standing fighter of a side, by name, that also says which clichés are inappropriate."""
    found = {}
    for fighter, sheet in zip(position.fighters, setup_of(position.fight).sheets, strict=False):
        if fighter.standing and fighter.side == side:
            rated = zip(fighter.cliches, sheet.cliches, strict=False)
            inappropriate = ", ".join(cliche.name for cliche, marks in rated if marks.inappropriate)
            marked = f"; inappropriate: {inappropriate}" if inappropriate else ""
            found[fighter.name] = fighter.summary + marked
    return found


def situation(position: Position) -> str:
    """Return a decision in words: how both sides stand, the one that decides first, and what it is asked."""
    side = position.side or 0
    standing = f"{_side_summary(position, side)} against {_side_summary(position, 1 - side)}"
    return f"{standing}. {position.prompt}{_attack_answered(position)}"


def _side_summary(position: Position, side: int) -> str:
    return " and ".join(f"{name} [{summary}]" for name, summary in summaries(position, side).items())


def _attack_answered(position: Position) -> str:
    state = state_of(position).copy()
    if not is_declaring(state) or state.role == ATTACKER:
        return ""
    state.phase, state.role = BOOST, ATTACKER
    boost = boosting(state.pump[ATTACKER], state.lucky[ATTACKER])
    return f", who chose to {describe(names_of(position.fight), state, boost)[0]}"
