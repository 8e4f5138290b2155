"""When agents go all-out, beside when best play does, in duels of one cliché each."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import product
from statistics import fmean

from risus_agents.networks.policy import OutsideTrainingWarning
from risus_gym.analysis.solution import solve
from risus_gym.base.errors import RisusError
from risus_gym.base.files import png_bytes
from risus_gym.base.text import clean
from risus_gym.game.agent import Agent
from risus_gym.game.fight import Fight
from risus_lab.research.study.heat import GAIN_KEY, Grid, choice_map, gain_map

_DICE = range(1, 7)
_PANELS_ACROSS = 4
_TEXT_SIZE = 8


def _duels() -> dict[tuple[int, int], Fight]:
    """By the dice of the side that attacks first, and of its foe."""
    pairs = product(_DICE, _DICE)
    return {pair: Fight({"fighters": [{"cliches": f"Brawler ({dice})"} for dice in pair]}) for pair in pairs}


def exact_gains() -> Grid:
    """Return the score that going all-out at the first attack gains over holding back, with best play afterwards."""
    gains = {}
    for pair, fight in _duels().items():
        scores = {option.all_out: odds.score for option, odds in solve(fight).ranked()}
        gains[pair] = scores[True] - scores[False]
    return gains


def shares_all_out(runs: Sequence[Agent]) -> Grid:
    """Return the share of these runs that go all-out at the first attack. Raises `RisusError` if one cannot play."""
    with warnings.catch_warnings(action="ignore", category=OutsideTrainingWarning):
        return {pair: fmean(fight.start.ask(run, 0).all_out for run in runs) for pair, fight in _duels().items()}


def plot(agents: Mapping[str, Sequence[Agent]]) -> bytes:
    """Return a picture of the exact map, and that of each agent that can play these duels."""
    import matplotlib
    from matplotlib.figure import Figure

    gains = exact_gains()
    shares = {}
    for name, runs in agents.items():
        with suppress(RisusError):
            shares[name] = shares_all_out(runs)
    across = min(_PANELS_ACROSS, 1 + len(shares))
    down = 1 + len(shares) // _PANELS_ACROSS
    with matplotlib.rc_context({"text.parse_math": False, "axes.titlesize": 9}):
        figure = Figure(figsize=(max(6.0, 2.8 * across), 0.4 + 2.9 * down), layout="constrained")
        axes = figure.add_subplot(down, across, 1)
        gain_map(axes, gains, _TEXT_SIZE)
        axes.set_title("exact\nthe points that all-out gains")
        for place, (name, going) in enumerate(shares.items(), start=2):
            axes = figure.add_subplot(down, across, place)
            choice_map(axes, going, gains, _TEXT_SIZE)
            axes.set_title(f"{clean(name)[-36:]}\nits choice, and the points that it loses")
        figure.legend(handles=GAIN_KEY[:2], loc="outside lower center", ncols=2, frameon=False, fontsize=_TEXT_SIZE)
        return png_bytes(figure)
