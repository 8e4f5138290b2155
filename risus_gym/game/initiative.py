"""Initiative by real dice. Those who tie roll again among themselves, so it may take several rolls."""

from collections.abc import Sequence

from risus_gym.base.phrases import listed
from risus_gym.game.fight import Position
from risus_gym.game.hands import Hand, check_faces, hands
from risus_gym.game.narration import Told, enter_order

Faces = Sequence[Sequence[int]]  # for each fighter who rolls


def still_to_roll(position: Position, rolls: Sequence[Faces]) -> list[Hand]:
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
