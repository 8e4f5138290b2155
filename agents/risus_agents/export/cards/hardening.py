"""Searching for the card that does best against a foe who has read it, in a fight that is solved.

Such a foe steers for the card's worst weakness, and when that is mended it turns to the next. So one edit seldom shows
any gain. The search therefore remembers where the earlier foes led, lets each foe try its nearly best moves as well,
and walks on through cards that are no better.
"""

from functools import cache

from risus_agents.export.cards.editing import Editor, clutter
from risus_agents.export.cards.lessons import blended
from risus_agents.export.cards.lines import Tactics, plainest
from risus_agents.export.cards.solved import SolvedFight

_FOE_NOISE = 0.015
_NEWEST_SHARE = 0.2  # of what is remembered
_TRIES = 10  # the most edits that are graded at one step
_STEPS_PER_LOSS = 600  # it walks on without a gain for 6 steps for each point that the best card still loses
_FEWEST_STEPS, _MOST_STEPS = 3, 60
_STATES_IN_ALL = 5_500_000  # a larger fight gets fewer steps


def hardened(fight: SolvedFight, most_lines: int) -> Tactics:
    """Return the least exploitable card that the search finds, with at most so many extra lines."""

    @cache
    def loss(tactics: Tactics) -> float:
        return fight.score(fight.best) - fight.score(fight.against_a_reader(tactics))

    def cost(tactics: Tactics) -> float:
        return loss(tactics) + sum(map(clutter, tactics))

    vocabulary = fight.vocabulary
    bare = plainest(fight.vocabulary)
    tactics = Editor(vocabulary, fight.lessons(fight.best, fight.best), most_lines).edited(bare)
    walked = [tactics]
    lessons = fight.lessons(fight.against_a_reader(tactics), fight.best, foe_noise=_FOE_NOISE)
    best = tactics
    idle = 0
    for _ in range(min(_MOST_STEPS, max(_FEWEST_STEPS, _STATES_IN_ALL // len(fight.best.graph)))):
        play = fight.against_a_reader(tactics)
        lessons = blended(lessons, fight.lessons(play, play, foe_noise=_FOE_NOISE), _NEWEST_SHARE)
        edits = [edit for edit in Editor(vocabulary, lessons, most_lines).edits(tactics) if edit not in walked][:_TRIES]
        better = next((edit for edit in edits if cost(edit) < cost(tactics)), None)
        tactics = better or min(edits, key=cost, default=tactics)
        walked.append(tactics)
        if cost(tactics) < cost(best):
            best = tactics
            idle = 0
        else:
            idle += 1
        if idle > _STEPS_PER_LOSS * loss(best):
            break
    return min(best, bare, key=cost)
