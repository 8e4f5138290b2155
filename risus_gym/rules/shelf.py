"""Scoring by a user's own dice rule, where a fight has one, and else by the named rules of `scores.py`.

Compiled code cannot call a user's Python. So `dice_rule.py` asks the functions about every throw beforehand, and puts
the answers on the *shelf*: one array of numbers that lasts as long as the process. A setup has only the key of its
tables, so it can be copied and stored. The shelf opens with a directory of keys and places. Each block then has a
header, and up to three tables.
"""

import threading

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.base.platform import IN_BROWSER
from risus_gym.base.records import Ints, sparse_zeros
from risus_gym.jit.primitives import int32_at
from risus_gym.rules.scores import Scoring, Throw, named_hits, named_score, thrown_again

# A block's header. A table's place is counted from the header, and is 0 if the user has not written that function.
SCORES_AT = 0  # by `throw_number`
HITS_AT = 1  # by one's own score, and then the other's
ALL_OUT_AT = 2  # by the attacker's throw, then the defender's, then the role that is hit
THROWS = 3  # how many there are
SCORE_RANGE = 4  # how many scores the table of hits has. A higher one counts as the last
FACES = 5  # of the dice that the throws are of
HEADER = 6

_MOST_BLOCKS = 4096
_shelf = sparse_zeros(np.dtype(np.int32), 1 if IN_BROWSER else 1 << 28)  # only the pages in use take memory
_used = 2 * _MOST_BLOCKS
_shelving = threading.Lock()
SHELF_ADDRESS = _shelf.ctypes.data


def block_of(tables: dict[int, Ints], throws: int, scores: int, faces: int) -> Ints:
    """Return a header and the tables after it. Each table is given under its entry of the header, such as `HITS_AT`."""
    header = np.zeros(HEADER, np.int64)
    header[[THROWS, SCORE_RANGE, FACES]] = throws, scores, faces
    place = HEADER
    for entry, table in tables.items():
        header[entry] = place
        place += table.size
    return np.concatenate([header, *(table.ravel() for table in tables.values())])


def shelve(key: int, block: Ints) -> None:
    """Keep a block under a key. It takes the place of any earlier one, which it must include."""
    global _used
    with _shelving:
        keys = _shelf[: 2 * _MOST_BLOCKS : 2]
        entries = np.flatnonzero((keys == key) | (keys == 0))
        is_full = len(entries) < 2  # the directory must still end with a 0
        if is_full or _used + len(block) > len(_shelf):
            raise RisusError("There is no room for the tables of another dice rule. Start the program again.")
        _shelf[_used : _used + len(block)] = block
        _shelf[2 * entries[0] + 1] = _used
        keys[entries[0]] = key
        _used += len(block)


def _address_of(scoring: Scoring, throw: Throw) -> int:
    """The address of a rule's block."""
    entry = 0
    while throw.shelf and int32_at(throw.shelf, entry):
        if int32_at(throw.shelf, entry) == scoring.dice_rule:
            return throw.shelf + 4 * int32_at(throw.shelf, entry + 1)
        entry += 2
    raise RuntimeError("This fight's dice rule has not been loaded in this process.")


def has_own(scoring: Scoring, throw: Throw, table: int) -> bool:
    """Whether the fight has a dice rule with this table. Compiled code finds the shelf through the `throw`."""
    return scoring.dice_rule != 0 and int32_at(_address_of(scoring, throw), table) != 0


def _ways(kinds: int, dice: int) -> int:
    """How many different throws so many dice have, if each can show so many kinds of face."""
    ways = min(1, kinds)
    for kind in range(1, kinds):
        ways = ways * (dice + kind) // kind
    return ways


def throw_number(scoring: Scoring, throw: Throw) -> int:
    """Return a throw's place in a table. Smaller pools come first, and then lower faces, compared from the highest."""
    dice = number = 0
    for face in range(1, throw.top + 1):
        for _ in range(throw.showing[face]):
            dice += 1
            number += _ways(face - 1, dice)  # the throws that differ first at this die, by a lower face
    block = _address_of(scoring, throw)
    number += _ways(int32_at(block, FACES) + 1, dice - 1) - 1  # those of fewer dice, but at least one
    if number >= int32_at(block, THROWS):
        raise RuntimeError("This pool is larger than the tables of its dice rule.")
    return number


def score_of(scoring: Scoring, throw: Throw) -> int:
    """Return the score of one throw."""
    if not has_own(scoring, throw, SCORES_AT):
        return named_score(scoring.compare, throw)
    block = _address_of(scoring, throw)
    return int32_at(block, int32_at(block, SCORES_AT) + throw_number(scoring, throw))


def dice_again(scoring: Scoring, throw: Throw, dice: int, on_top_face: int) -> int:
    """Return how many of a fighter's own dice are thrown again. A user's score is of one throw."""
    return 0 if has_own(scoring, throw, SCORES_AT) else thrown_again(scoring.compare, dice, on_top_face)


def ordinary_hits(scoring: Scoring, throw: Throw, attack: int, defence: int, extra_dice: int) -> tuple[int, int]:
    """Hits on (attacker, defender), given their scores and how many more dice the attacker rolled."""
    if not has_own(scoring, throw, HITS_AT):
        return named_hits(scoring, attack, defence, extra_dice)
    block = _address_of(scoring, throw)
    table, scores = int32_at(block, HITS_AT), int32_at(block, SCORE_RANGE)
    attack, defence = min(attack, scores - 1), min(defence, scores - 1)
    return int32_at(block, table + defence * scores + attack), int32_at(block, table + attack * scores + defence)


def own_all_out_hits(scoring: Scoring, throw: Throw, attack: int, defence: int) -> tuple[int, int]:
    """Hits on (attacker, defender) by a user's `all_out`, given the `throw_number` of each."""
    block = _address_of(scoring, throw)
    place = int32_at(block, ALL_OUT_AT) + 2 * (attack * int32_at(block, THROWS) + defence)
    return int32_at(block, place), int32_at(block, place + 1)
