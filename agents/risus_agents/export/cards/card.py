"""Making a card, and finding what it gives up.

Each section starts as one line. The draft is played, which shows which decisions come up and what each choice there
would lose. Lines are then added, dropped and replaced for as long as that lowers the loss, and the new draft is played
again. In a solved fight without a temperament, the foe in those games has read the draft. If an estimated fight is all
but settled, the lines also aim to keep dice and to take the foe's. The search may miss the best card.

A line asks up to two things that a GM can see at a glance, and only one if it is for one NPC among several. Each
section, line and condition has to gain up to a tenth of a point, so a card leaves out what can hardly arise. Its
closing figures include the price of that, and of any level and temperament.

For an estimated card, the judge and the card each play up to 960 fresh games against an `expert` foe. The figure is the
difference between their scores, with the luck of each roll subtracted. Its likely range is the 95% interval, widened by
one point because the judge is not best play. It is called rough if the games were too long to finish.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from risus_agents.export.cards.editing import USUAL_LINES, imitated
from risus_agents.export.cards.hardening import hardened
from risus_agents.export.cards.lessons import Lessons
from risus_agents.export.cards.lines import Tactics
from risus_agents.export.cards.mistakes import with_mistakes
from risus_agents.export.cards.playouts import Foe, Played, against_an_agent, against_the_judge
from risus_agents.export.cards.solved import SolvedFight
from risus_agents.export.cards.vocabulary import Vocabulary
from risus_agents.export.cards.wording import Section, sections
from risus_agents.grading.regret import POINTS
from risus_agents.grading.trials import Challenge, margin_of
from risus_agents.networks.npc.agent import Exported
from risus_gym.analysis.solution import Solution
from risus_gym.game.fight import Fight
from risus_gym.game.levels import LEVELS
from risus_gym.game.sense import Temperament
from risus_gym.judge.lookahead import forget_tables
from risus_gym.solver.play import Play

WORK = 15_000_000  # for one set of games, in the look-ahead's units
FOE = "expert"  # the level that an estimated card is graded against
_SPARRING_FOE = "seasoned"  # it learns against one who strays further
_JUDGE_ERROR = 1.0  # in points: allowed for, besides the sampling error, since the judge is not best play
_FEWEST_GAMES, _MOST_GAMES = 12, 960
_TAUGHT_GAMES, _GRADED_GAMES = 500, 2000  # for a card from an NPC
_OVERRUN = 2  # games that have taken so many times the work that was meant for them are cut short


class Manner(NamedTuple):
    """How the card should play."""

    most_lines: int = USUAL_LINES  # besides the last line of each section, and a level's mistakes
    temperature: float | None = None  # of a difficulty level
    temperament: Temperament | None = None


@dataclass(frozen=True)
class Card:
    """A card's sections, and its figures in points. An estimated card is compared with the judge, not best play."""

    sections: list[Section]
    best_score: float
    regret: float
    exploitability: float | None = None  # if exact, and not for one known foe
    interval: tuple[float, float] | None = None  # of the regret, if estimated
    finished: bool = True  # whether the games behind an estimate were played to the end


def exact_card(solution: Solution, side: int, manner: Manner) -> Card:
    """Make a card for one side of a solved fight, and grade it exactly.

    If the solution is a reply to some agent, or has an aim, the card is for that too.
    """
    vocabulary = Vocabulary([solution.fight], side)
    fight = SolvedFight(solution, vocabulary)

    def lessons_of(tactics: Tactics) -> Lessons:
        return fight.lessons(fight.against_best_play(tactics), fight.best, manner.temperament)

    foe_is_known = any(fight.best.strategies)
    if manner.temperament or foe_is_known:
        first = fight.lessons(fight.best, fight.best, manner.temperament)
        tactics = imitated(vocabulary, first, lessons_of, manner.most_lines)
    else:
        tactics = hardened(fight, manner.most_lines)
    if manner.temperature:
        tactics = with_mistakes(vocabulary, tactics, lessons_of(tactics), manner.temperature)
    best = fight.score(fight.best)

    def given_up(play: Play) -> float:
        return max(0.0, POINTS * (best - fight.score(play)))

    exploitability = None if foe_is_known else given_up(fight.against_a_reader(tactics))
    return Card(
        sections(vocabulary, tactics), POINTS * best, given_up(fight.against_best_play(tactics)), exploitability
    )


def estimated_card(
    fights: Sequence[Fight], side: int, manner: Manner, work: float = WORK, against: Foe | None = None
) -> Card:
    """Make one card for a side of all these fights, with so much `work` for each set of games. The judge teaches it.

    It is graded on fresh games, so the estimate doesn't flatter it.
    """
    vocabulary = Vocabulary(fights, side)
    rng = np.random.default_rng(0)

    def play(tactics: Tactics | None, games: int, level: str = FOE) -> Played:
        foe = against or Foe(temperature=LEVELS[level])
        return against_the_judge(fights, vocabulary, tactics, manner.temperament, foe, games, _OVERRUN * work, rng)

    def lessons_of(tactics: Tactics) -> Lessons:
        return play(tactics, max(_FEWEST_GAMES, games // 2), _SPARRING_FOE).lessons

    forget_tables()
    games = _FEWEST_GAMES
    judged = play(None, games)
    # Games share their trees, so each set shows that still more can be afforded.
    while (affordable := min(_MOST_GAMES, int(games * work / judged.work))) > 2 * games:
        games = affordable
        judged = play(None, games)
    tactics = imitated(vocabulary, judged.lessons, lessons_of, manner.most_lines)
    if manner.temperature:
        tactics = with_mistakes(vocabulary, tactics, lessons_of(tactics), manner.temperature)
    graded = play(tactics, games)
    # Games against the same party are not independent draws from a field, so each party counts once.
    groups = np.arange(games) % (len(fights) if len(fights) > 1 else games)
    best, own = (POINTS * np.bincount(groups, each.scores) / np.bincount(groups) for each in (judged, graded))
    regret = max(0.0, float(np.mean(best - own)))
    margin = _JUDGE_ERROR + margin_of(best - own)
    return Card(
        sections(vocabulary, tactics),
        best_score=float(best.mean().clip(0, POINTS)),
        regret=regret,
        interval=(max(0.0, regret - margin), regret + margin),
        finished=judged.finished and graded.finished,
    )


def card_from_an_npc(challenge: Challenge, npc: Exported, manner: Manner) -> Card:
    """Make a card that imitates an NPC which was trained for this very challenge, and grade it by real dice."""
    vocabulary = Vocabulary([challenge.fight], challenge.side)

    def lessons_of(tactics: Tactics | None) -> Lessons:
        return against_an_agent(challenge, npc, vocabulary, tactics, manner.temperament, _TAUGHT_GAMES, seed=0)[1]

    tactics = imitated(vocabulary, lessons_of(None), lessons_of, manner.most_lines)
    if manner.temperature:
        tactics = with_mistakes(vocabulary, tactics, lessons_of(tactics), manner.temperature)
    best, own = (
        POINTS * against_an_agent(challenge, npc, vocabulary, each, None, _GRADED_GAMES, seed=1)[0]
        for each in (None, tactics)
    )
    regret = max(0.0, float(np.mean(best - own)))
    margin = margin_of(best - own)
    interval = max(0.0, regret - margin), regret + margin
    return Card(sections(vocabulary, tactics), float(best.mean()), regret, interval=interval)
