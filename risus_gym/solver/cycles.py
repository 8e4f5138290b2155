"""Solving one component that has cycles: waiting, stepping to and fro, blows that do no damage.

Iterating values is hopeless when the way out of a cycle is unlikely, as it is against a dodger. So this
improves strategies (Hoffman and Karp's method), and values each pair of them exactly by elimination.
The component is the places `lo` to `hi` of an `Order`; whatever it leads to has an earlier place.
"""

from typing import NamedTuple

from risus_gym.base.records import Float64, Int64, Record, Row, dtype_of, sparse_zeros
from risus_gym.solver.components import Order
from risus_gym.solver.links import TAKES_EXCHANGE, Links
from risus_gym.solver.task import MAXIMISE, MINIMISE, MIXED, Task, back_up, candidates, move_value, weight_of


class Equation(Record):
    """A node's value as `constant` plus its terms, which refer only to later nodes of the component."""

    constant: Float64
    leaving: Float64  # the chance of leaving the component, which is what `constant` accounts for
    stop: Int64  # where its terms end. They begin where those of the row before it end
    # These three are scratch space.
    share: Float64  # of this row, in the equation being built
    listed: Int64
    stuck: Int64


class Term(Record):
    """A share of another node's value, in an equation."""

    share: Float64
    row: Int64


_TERMS = 1 << 23
_WARM_UP = 3
_GAIN = 1e-13  # the least relative gain for which a strategy changes
_MAX_ROUNDS = 1000


class Equations(NamedTuple):
    """Room for the equations of one component."""

    rows: Row[Equation]
    terms: Row[Term]


def new_equations(nodes: int) -> Equations:
    """Return room for a component of so many nodes."""
    rows = nodes + 1
    terms = min(rows * rows, _TERMS + 2 * nodes)  # no row has more terms than there are rows
    return Equations(sparse_zeros(dtype_of(Equation), rows), sparse_zeros(dtype_of(Term), terms))


def _add_share(rows: Row[Equation], row: int, share: float, count: int) -> int:
    """Add to the row being built. `rows[:count].listed` are the rows that it has a share of."""
    if rows[row].share == 0.0 and share > 0.0:
        rows[count].listed = row
        count += 1
    rows[row].share += share
    return count


def _evaluate(links: Links, task: Task, order: Order, lo: int, hi: int, equations: Equations) -> bool:
    """Exact values under the current picks; False if out of room.

    The chance of leaving is carried along and never found by subtraction, so a tiny one stays accurate.
    """
    rows, terms = equations
    used = 0
    for i in range(hi - lo):
        node = order.nodes[lo + i]
        constant = leaving = 0.0
        count = 0
        start, stop = candidates(links, task, node, False)
        for move in range(start, stop):
            weight = weight_of(task, move) if task.play[links.owner[node]] == MIXED else 1.0
            if links.takes[move]:
                if links.takes[move] >= TAKES_EXCHANGE:
                    constant += weight * task.per_exchange
                leaving += weight * (1 - task.discount)
                weight *= task.discount
            shift = links.first_chance[move] - links.first_edge[move]
            for edge in range(links.first_edge[move], links.first_edge[move + 1]):
                reached = links.target[edge]
                share = weight * links.chance[edge + shift]
                if order.place[reached] < lo:
                    constant += share * task.value[reached]
                    leaving += share
                else:
                    count = _add_share(rows, order.place[reached] - lo, share, count)
        while count > 0:  # substitute the earlier rows, earliest first
            at = 0
            for k in range(1, count):
                if rows[k].listed < rows[at].listed:
                    at = k
            j = rows[at].listed
            if j > i:
                break
            count -= 1
            rows[at].listed = rows[count].listed
            share = rows[j].share
            rows[j].share = 0.0
            if j < i:
                constant += share * rows[j].constant
                leaving += share * rows[j].leaving
                for term in range(rows[j - 1].stop if j else 0, rows[j].stop):
                    count = _add_share(rows, terms[term].row, share * terms[term].share, count)
        total = leaving
        for k in range(count):
            total += rows[rows[k].listed].share
        if used + count > len(terms):
            return False
        for k in range(count):
            j = rows[k].listed
            terms[used].row = j
            terms[used].share = rows[j].share / total
            rows[j].share = 0.0
            used += 1
        trapped = total == 0.0
        rows[i].constant = 0.0 if trapped else constant / total
        rows[i].leaving = 1.0 if trapped else leaving / total
        rows[i].stop = used
    for i in range(hi - lo - 1, -1, -1):
        value = rows[i].constant
        for term in range(rows[i - 1].stop if i else 0, rows[i].stop):
            value += terms[term].share * task.value[order.nodes[lo + terms[term].row]]
        task.value[order.nodes[lo + i]] = value
    return True


def _improve(links: Links, task: Task, order: Order, lo: int, hi: int, play: int) -> bool:
    """Switch one player to strictly better moves, if it has any."""
    sign = -1.0 if play == MINIMISE else 1.0
    changed = False
    for place in range(lo, hi):
        node = order.nodes[place]
        if task.play[links.owner[node]] != play:
            continue
        best = sign * task.value[node] + _GAIN * task.value[node]
        for move in range(links.first_move[node], links.first_move[node + 1]):
            if weight_of(task, move) > 0 and move != task.pick[node]:
                value = sign * move_value(links, task, move)
                if value > best:
                    best = value
                    task.pick[node] = move
                    changed = True
    return changed


def _stall(links: Links, task: Task, order: Order, lo: int, hi: int, rows: Row[Equation]) -> None:
    """Have the minimiser stall wherever it can for ever: no single switch would show that as a gain."""
    for i in range(hi - lo):
        rows[i].stuck = True
    changed = True
    while changed:
        changed = False
        for i in range(hi - lo):
            if not rows[i].stuck:
                continue
            node = order.nodes[lo + i]
            play = task.play[links.owner[node]]
            start, stop = candidates(links, task, node, play == MINIMISE)
            stuck = play != MINIMISE
            for move in range(start, stop):
                if play in (MINIMISE, MIXED) and weight_of(task, move) == 0:
                    continue
                stays = True
                for edge in range(links.first_edge[move], links.first_edge[move + 1]):
                    j = order.place[links.target[edge]] - lo
                    if j < 0 or not rows[j].stuck:
                        stays = False
                        break
                if stays != stuck:
                    stuck, rows[i].listed = stays, move
                    break
            if not stuck:
                rows[i].stuck, changed = False, True
    for i in range(hi - lo):
        node = order.nodes[lo + i]
        if rows[i].stuck and task.play[links.owner[node]] == MINIMISE:
            task.pick[node] = rows[i].listed


def solve_cycles(links: Links, task: Task, order: Order, lo: int, hi: int, equations: Equations) -> bool:
    """Write the values and the free picks of a component. Return False if it is too tangled to finish."""
    minimising = MINIMISE in (task.play[0], task.play[1])
    maximising = MAXIMISE in (task.play[0], task.play[1])
    for _ in range(_WARM_UP if minimising or maximising else 0):
        for place in range(lo, hi):
            back_up(links, task, order.nodes[place])
    answering = True  # the maximiser has a new strategy, to which the minimiser must find its best reply
    for _ in range(_MAX_ROUNDS):
        if answering and minimising:
            _stall(links, task, order, lo, hi, equations.rows)
        if not _evaluate(links, task, order, lo, hi, equations):
            return False
        answering = not (minimising and _improve(links, task, order, lo, hi, MINIMISE))
        if answering and not (maximising and _improve(links, task, order, lo, hi, MAXIMISE)):
            return True
    return False
