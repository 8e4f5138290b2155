"""One question put to a graph: who plays how, and what counts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.solver.links import TAKES_EXCHANGE, Links

# How an owner's nodes are played. The dice and the endings are always PICKED.
MAXIMISE, MINIMISE, PICKED, MIXED = range(4)


class Task(NamedTuple):
    """A fight that never ends is worth 0, so `value` holds what the aggressor wants more of."""

    play: NDArray[np.int8]  # by owner
    weight: NDArray[np.float64]  # by move: its chance if MIXED, else 0 bars it from a free choice. Empty: all 1
    pick: NDArray[np.int32]  # by node: the move taken, read if PICKED and written if the choice is free
    value: NDArray[np.float64]  # by node: given at the endings, and written elsewhere
    per_exchange: float  # added for each exchange
    discount: float  # applied for each turn and exchange


def weight_of(task: Task, move: int) -> float:
    """Return a move's weight in the task."""
    return float(task.weight[move]) if len(task.weight) else 1.0


def move_value(links: Links, task: Task, move: int) -> float:
    """Return a move's value, from the values of the nodes that it can lead to."""
    total = 0.0
    shift = links.first_chance[move] - links.first_edge[move]
    for edge in range(links.first_edge[move], links.first_edge[move + 1]):
        total += links.chance[edge + shift] * task.value[links.target[edge]]
    if links.takes[move]:
        total *= task.discount
    if links.takes[move] >= TAKES_EXCHANGE:
        total += task.per_exchange
    return total


def candidates(links: Links, task: Task, node: int, free: bool) -> tuple[int, int]:
    """The moves to consider at a node: all of them if it is MIXED or `free` to choose, else the one picked."""
    play = task.play[links.owner[node]]
    start = links.first_move[node]
    stop = links.first_move[node + 1]
    if play == MIXED or (free and play != PICKED) or start == stop:
        return start, stop
    return task.pick[node], task.pick[node] + 1


def back_up(links: Links, task: Task, node: int) -> None:
    """Set a node's value, and its pick if it is free, from the values of what follows it."""
    play = task.play[links.owner[node]]
    start, stop = candidates(links, task, node, True)
    if start == stop:
        return
    if play == PICKED:
        task.value[node] = move_value(links, task, start)
        return
    sign = -1.0 if play == MINIMISE else 1.0
    best = -1e300
    pick = task.pick[node]
    mean = 0.0
    for move in range(start, stop):
        if weight_of(task, move) > 0:
            value = move_value(links, task, move)
            mean += weight_of(task, move) * value
            pick = move if sign * value > best else pick
            best = max(best, sign * value)
    if play == MIXED:
        task.value[node] = mean
    else:
        task.value[node] = sign * best
        task.pick[node] = pick
