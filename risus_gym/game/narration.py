"""Moving a fight on by options and dice, rolled or real, and telling what happened."""

from collections.abc import Sequence
from typing import NamedTuple

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find
from risus_gym.base.phrases import count, listed, possessive
from risus_gym.game.changes import changes
from risus_gym.game.fight import (
    Option,
    Position,
    names_of,
    option_by,
    position_at,
    rolled,
    setup_of,
    state_of,
)
from risus_gym.game.hands import Hand, check_faces, gear_rolled, hands, lay_down
from risus_gym.rules.chances import wave_rows
from risus_gym.rules.faces import Roller, new_roller, score_faces, score_so_far
from risus_gym.rules.harm import counted_hits
from risus_gym.rules.options import HIGHEST_DIE, TOTAL
from risus_gym.rules.records import ATTACKER, DEFENDER, EXCHANGE, HEAL, INITIATIVE
from risus_gym.rules.scores import BOXCARS, scoring_of
from risus_gym.rules.shelf import HITS_AT, has_own
from risus_gym.rules.steps import apply_roll


class Told(NamedTuple):
    """Where something led, and the story of it."""

    position: Position
    lines: list[str]


def take(position: Position, option: Option) -> Told:
    """Take an option, and tell what it does."""
    chosen = f"{names_of(position.fight).decider(state_of(position))}: {option.label}."
    return Told(option.after, [chosen, *changes(position, option.after)])


def roll_dice(position: Position, roller: Roller) -> Told:
    """Roll whatever the position is waiting for."""
    after, (first, second) = rolled(position, roller)
    if state_of(position).phase == INITIATIVE:
        return _ordered(position, list(state_of(after).order)[: setup_of(position.fight).n])
    if state_of(position).phase == EXCHANGE:
        return _exchanged(position, roller, first, second)
    return _amounted(position, first, list(roller.rolled[0].faces)[: roller.rolled[0].size])


def after_roll(position: Position, first: int, second: int = 0, order: Sequence[int] = ()) -> Position:
    """Return the position after a roll with these two numbers, as `apply_roll` takes them, or with this initiative
    `order`.
    """
    state = state_of(position).copy()
    for place, row in enumerate(order):
        state.order[place] = row
    apply_roll(setup_of(position.fight), state, first, second)
    return position_at(position.fight, state)


def enter_faces(position: Position, *faces: Sequence[int]) -> Told:
    """Settle an exchange, damage or healing by real dice: the faces of each of its `hands`."""
    if state_of(position).phase != EXCHANGE:
        check_faces(hands(position), faces)
        dice = gear_rolled(position)[1]
        total = sum(sum(shown) if n > 0 else -sum(shown) for (n, _), shown in zip(dice.groups, faces, strict=True))
        return _amounted(position, max(0, total + dice.bonus), [face for shown in faces for face in shown])
    roller = lay_down(position, faces)
    hits = score_faces(scoring_of(setup_of(position.fight), state_of(position).all_out), roller)
    if hits == (0, 0):
        return Told(position, [f"{_rolls(position, roller)} Nobody is hit: roll again."])
    return _exchanged(position, roller, *hits)


def enter_amount(position: Position, amount: int) -> Told:
    """Settle damage or healing by the total of a real roll, bonus included."""
    dice = gear_rolled(position)[1]
    least = dice.bonus + sum(min(n, n * sides) for n, sides in dice.groups)
    most = dice.bonus + sum(max(n, n * sides) for n, sides in dice.groups)
    if not least <= amount <= max(0, most):
        raise RisusError(f"{dice} comes to between {least} and {most}, not {amount}.")
    return _amounted(position, max(0, amount), [])


def enter_order(position: Position, listed: Sequence[str]) -> Told:
    """Settle initiative by the order that real dice gave. Fighters who are out need not be listed."""
    names = names_of(position.fight)
    rows = range(len(names.fighters))
    present = wave_rows(setup_of(position.fight), state_of(position).wave)
    order = [present[find(name, [names.fighters[row] for row in present], "fighter")] for name in listed]
    standing = [row for row in present if state_of(position).fighters[row].health]
    order += [row for row in present if row not in standing + order]
    if sorted(order) != present:
        raise RisusError(f"List each of these once: {', '.join(names.fighters[row] for row in standing)}.")
    return _ordered(position, order + [row for row in rows if row not in present])


def _ordered(position: Position, order: list[int]) -> Told:
    standing = [names_of(position.fight).fighters[row] for row in order if state_of(position).fighters[row].health]
    return Told(after_roll(position, 0, order=order), [f"Initiative: {', then '.join(standing)}."])


def _scores(position: Position, roller: Roller) -> list[int]:
    """What an ordinary exchange compares."""
    return [score_so_far(scoring_of(setup_of(position.fight), 0), roller, role)[0] for role in range(2)]


def _rolls(position: Position, roller: Roller) -> str:
    rules = setup_of(position.fight).rules
    shown = []
    for role, (hand, pool) in enumerate(zip(hands(position), roller.rolled, strict=True)):
        text = " ".join(map(str, sorted(list(pool.faces)[: pool.size], reverse=True)))
        if pool.extra:
            text += f", then {' '.join(map(str, list(pool.again)[: pool.extra]))}"
        if not state_of(position).all_out and (rules.compare != HIGHEST_DIE or rules.dice_rule):
            is_a_sum = rules.compare in (TOTAL, BOXCARS) and not rules.dice_rule
            text += f"{' =' if is_a_sum else ', scoring'} {_scores(position, roller)[role]}"
        shown.append(f"{hand.name} rolls {text}")
    return "; ".join(shown) + "."


def _exchanged(position: Position, roller: Roller, on_attacker: int, on_defender: int) -> Told:
    state = state_of(position)
    told = [_rolls(position, roller)]
    scoring = scoring_of(setup_of(position.fight), state.all_out)
    by_named_rules = not state.all_out and not has_own(scoring, roller.throw, HITS_AT)
    if by_named_rules and len(set(_scores(position, roller))) == 1:
        told.append("A tie hits both." if on_attacker == on_defender else "A tie goes to the smaller pool.")
    elif by_named_rules and on_attacker + on_defender > 1:
        told.append("That is a critical hit.")
    counted = counted_hits(setup_of(position.fight), state, on_attacker, on_defender)
    for hand, hits, scored in zip(hands(position), counted, (on_attacker, on_defender), strict=True):
        tripled = ", tripled by an inappropriate cliché" if hits > scored else ""
        if hits:
            told.append(f"{hand.name} takes {count(hits, 'hit')}{tripled}.")
    if on_attacker and not counted[ATTACKER]:
        told.append(f"{hands(position)[ATTACKER].name} is hit but not harmed, since {_why_harmless(position)}.")
    after = after_roll(position, on_attacker, on_defender)
    return Told(after, [" ".join(told), *changes(position, after)])


def _why_harmless(position: Position) -> str:
    """The reasons of `rules.harm.can_hurt`."""
    state = state_of(position)
    row = state.who[DEFENDER]
    defender = position.fighters[row]
    if defender.dodging:
        return f"{defender.name} is dodging"
    if setup_of(position.fight).sheets[row].gear[state.fighters[row].hand].uses:
        return f"{possessive(defender.name)} {defender.holding} is only for attacking"
    return f"{defender.name} cannot reach that far with {defender.holding}"


def _amounted(position: Position, amount: int, faces: Sequence[int]) -> Told:
    name, dice = gear_rolled(position)
    shown = f"{dice}, showing {' '.join(map(str, faces))}" if faces else dice
    after = after_roll(position, amount)
    line = f"{amount} {'healing' if state_of(position).phase == HEAL else 'damage'} from {name} ({shown})."
    return Told(after, [line, *changes(position, after)])


class Replay:
    """Tells a fight that was played elsewhere, from its seed and its real choices."""

    def __init__(self, start: Position, seed: int) -> None:
        self.position = start
        self._roller = new_roller(seed)
        self._waiting: list[int] = []
        self.last_exchange: list[list[int]] = [[], []]  # the faces that each side rolled

    def reseed(self, seed: int) -> None:
        """Roll other dice from here on."""
        self._roller = new_roller(seed)

    def tell(self, choices: Sequence[int]) -> list[str]:
        """The story as far as these further choices take it. An option is told once it is complete."""
        self._waiting += choices
        lines = []
        while not self.position.over:
            if self.position.side is None:
                told = roll_dice(self.position, self._roller)
                state = state_of(self.position)
                if state.phase == EXCHANGE:
                    faces = [list(each.faces)[: each.size] for each in self._roller.rolled]
                    self.last_exchange = faces[::-1] if self.position.fighters[state.who[0]].side else faces
            else:
                unused = list(self._waiting)
                try:
                    told = take(self.position, option_by(self.position, lambda _: unused.pop(0)))  # noqa: B023
                except IndexError:
                    break
                self._waiting = unused
            self.position = told.position
            lines += told.lines
        return lines


Faces = Sequence[Sequence[int]]  # for each fighter who rolls


def still_to_roll(position: Position, rolls: Sequence[Faces]) -> list[Hand]:
    """Return the hands that have to roll for initiative next, after these rolls. Those who tie roll again."""
    return _tied(_totals(position, rolls))


def enter_initiative(position: Position, rolls: Sequence[Faces]) -> Told:
    """Tell the last of the rolls so far. While any fighters are tied, the position stays as it is."""
    totals = _totals(position, rolls)
    rolled = [f"{hand.name} rolls {totals[hand][-1]}" for hand in totals if len(totals[hand]) == len(rolls)]
    if tied := _tied(totals):
        return Told(position, [f"{'; '.join(rolled)}. {listed([hand.name for hand in tied])} roll again for a tie."])
    order = sorted(totals, key=totals.__getitem__, reverse=True)
    after, lines = enter_order(position, [hand.name for hand in order])
    return Told(after, [f"{'; '.join(rolled)}.", *lines])


def _totals(position: Position, rolls: Sequence[Faces]) -> dict[Hand, tuple[int, ...]]:
    totals: dict[Hand, tuple[int, ...]] = dict.fromkeys(hands(position), ())
    for faces in rolls:
        rolling = _tied(totals)
        check_faces(rolling, faces)
        totals |= {hand: (*totals[hand], sum(shown)) for hand, shown in zip(rolling, faces, strict=True)}
    return totals


def _tied(totals: dict[Hand, tuple[int, ...]]) -> list[Hand]:
    every = list(totals.values())
    return [hand for hand, its in totals.items() if every.count(its) > 1]
