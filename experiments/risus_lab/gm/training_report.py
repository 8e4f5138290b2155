"""How an NPC that was trained for an aim compares with the shipped one."""

import numpy as np

from risus_agents.grading.habits import differences
from risus_agents.grading.trials import Trial, best_possible, margin_of
from risus_agents.training.for_an_aim import Outcome
from risus_gym.base.records import Bools, Floats
from risus_gym.game.fight import names_of
from risus_lab.terminal import say, say_table

_HABITS = 3


def show_outcome(outcome: Outcome, opponent: str) -> None:
    """Print the table of before and after, and then what the NPC now does differently."""
    (fight, side, _, aim), before, after, is_kept, _ = outcome
    names = names_of(fight)
    games = len(before.worths)

    def figures(trial: Trial) -> dict[str, Floats | Bools]:
        falls = {f"{name} falls": trial.fallen[:, row] for row, name in enumerate(names.fighters)}
        return {f"the aim: {aim}": trial.attained, f"{names.sides[side]} wins": trial.wins, **falls}

    say(f"{names.sides[side]} against {opponent}, in {games:,} games with fresh dice. Figures are out of 100.", "bold")
    rows = []
    for (label, old), new in zip(figures(before).items(), figures(after).values(), strict=True):
        rows.append([label, _shown(old), _shown(new), _shown(np.subtract(new, old, dtype=float), "+")])
    say_table(["", "before", "after", "change"], rows)
    if (best := best_possible(outcome.challenge)) is not None:
        reached = _shown((after if is_kept else before).worths)
        say(f"With a tenth of the score added, the exact best reply is worth {100 * best:.1f}, and this NPC {reached}.")
    if not is_kept:
        say("\nTraining gained nothing beyond the margin, so the run keeps the shipped weights.")
        return
    say("\nWhat it now does differently:")
    for sentence in differences(before.deeds, after.deeds, games, _HABITS) or ["No one habit has changed by much."]:
        say(f"- {sentence}")


def _shown(figures: Floats | Bools, sign: str = "") -> str:
    return f"{100 * float(np.mean(figures)):{sign}.1f} ± {100 * margin_of(figures):.1f}"
