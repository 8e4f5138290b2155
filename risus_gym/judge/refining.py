"""From the look-ahead's values to an estimate with a range, by playing the fight out.

The look-ahead is smooth but may be biased. Playouts have no such bias, but are noisy, and CPU time allows few of them.
So their verdict counts in proportion to how sure it is, as in a Kalman filter.
"""

import numpy as np

from risus_gym.jit.records import Floats
from risus_gym.judge.lookahead import Lookahead, forget_tables
from risus_gym.judge.playouts import hindsight, plies
from risus_gym.judge.values import COLUMNS, DRAW_CHANCE, EXCHANGES, LEFT, SCORE
from risus_gym.rules.records import Situations

# Standard errors in an even fight, which shrink as the odds lengthen. docs/judge.md says how they were calibrated.
_LOOKAHEAD_ERROR = 0.02  # of one look ahead
_PLAY_ERROR = 0.006  # of the judge playing both sides, against best play
_UNFAMILIAR = 3.0  # both are so many times as large in a fight unlike those that it learned from
_OTHER_ERRORS = 0.1  # of one look ahead in the other columns, which training weighs less
_LEAST_MARGIN = 0.003
_Z_95 = 1.96
_FIRST_GAMES, _MOST_GAMES = 2, 500  # for each position
_PLY_WORK = 6000  # what a ply costs besides its trees
_DECIDED = 0.004


def _surprises(
    lookahead: Lookahead, start: Situations, games: int, work: float, seed: int
) -> tuple[Floats, float, float]:
    """By position, game and column, what playing out adds to the first look; the work; and the share of games ended."""
    rows = np.repeat(np.arange(len(start.which)), games)
    repeated = Situations(start.setups, start.which[rows], np.asarray(start.states).take(rows))
    played, spent = [], 0.0
    for ply in plies(lookahead, repeated, np.random.default_rng(seed), 0.0, _DECIDED):
        played.append(ply)
        if (spent := spent + ply.work + _PLY_WORK) > work:
            break
    ended = 1 - len(played[-1].fights) / len(rows) * (spent > work)
    return (hindsight(played, 1.0)[0] - played[0].values).reshape(-1, games, COLUMNS), spent, ended


def _weight(prior: Floats, noise: Floats) -> Floats:
    """What to give a measurement with this variance, against a belief with that."""
    return prior / (prior + noise + 1e-12)


def refined(lookahead: Lookahead, start: Situations, work: float, unfamiliar: bool) -> tuple[Floats, Floats]:
    """The values of the situations, which are options of one decision, and a 95% margin for each score."""
    forget_tables()
    values = lookahead.values(start).astype(float)
    found, spent, ended = _surprises(lookahead, start, _FIRST_GAMES, work, 0)
    if (games := min(_MOST_GAMES, int(_FIRST_GAMES * (work - spent) / spent))) > 0:
        found = np.hstack([found, _surprises(lookahead, start, games, 1.5 * work, 1)[0]])

    score = values[:, SCORE].clip(0.01, 0.99)
    scale = 2 * np.sqrt(score * (1 - score)) * (_UNFAMILIAR if unfamiliar else 1.0)
    errors = np.full(values.shape, _OTHER_ERRORS)
    errors[:, SCORE], errors[:, EXCHANGES] = _LOOKAHEAD_ERROR * scale, 2 * _OTHER_ERRORS * values[:, EXCHANGES]

    # Half of the look-ahead's error is taken to be common to the options, and half to be each one's own.
    half, mean = errors**2 / 2, found.mean(axis=1)
    noise = found.var(axis=1, ddof=1).mean(axis=0) / found.shape[1]
    common = _weight(half.mean(axis=0), (half + noise).mean(axis=0) / len(values)) * mean.mean(axis=0)
    values += common + _weight(half, noise) * (mean - common)
    doubt = (2 * half * (1 - ended * _weight(2 * half, noise)))[:, SCORE] + (_PLAY_ERROR * scale) ** 2
    values[:, EXCHANGES] = values[:, EXCHANGES].clip(min=0)
    values[:, [SCORE, DRAW_CHANCE, LEFT, LEFT + 1]] = values[:, [SCORE, DRAW_CHANCE, LEFT, LEFT + 1]].clip(0, 1)
    return values, _LEAST_MARGIN + _Z_95 * np.sqrt(doubt)
