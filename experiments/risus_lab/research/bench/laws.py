"""Checks on full parties, whose true scores nobody knows: laws that those obey, and moves that no table makes."""

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import cycle
from random import Random
from typing import Any

import numpy as np

from risus_agents.grading.fight_kinds import starting_character
from risus_agents.grading.regret import POINTS
from risus_agents.networks.npc.agent import Exported
from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.solution import solve
from risus_gym.encoding.decisions import actions_for, situations_of
from risus_gym.envs.spec import Spec
from risus_gym.envs.stepping import AGENT
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.built_in import PERFECT, TRAINED, built_in
from risus_gym.game.fight import Fight
from risus_gym.game.levels import LEVELS
from risus_gym.rules.records import OVER
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.tactics.drastic import drastic_choices

Fighters = list[dict[str, Any]]
_SOLVED_STATES = 20_000_000
_GAMES = 10  # for each sure win, on average
_TOLERANCE = 1.5  # points, by which two estimates may differ by chance


def drawn_party(rng: Random) -> Fighters:
    """Four to six starting characters."""
    return [starting_character(rng) for _ in range(rng.choice((4, 4, 5, 6)))]


def _fight(party: Fighters, foes: Fighters, all_out: str) -> dict[str, Any]:
    fighters = [hero | {"name": f"Hero {number}", "side": "Heroes"} for number, hero in enumerate(party, 1)]
    return {"rules": {"all_out": all_out}, "fighters": fighters + [foe | {"side": "Foes"} for foe in foes]}


def _score(party: Fighters, foes: Fighters, all_out: str) -> float:
    fight = Fight(_fight(party, foes, all_out))
    return Adviser(fight).odds(fight.start).score


def _contest(rng: Random, party: Fighters) -> tuple[Fighters, str]:
    """Foes that give this party a real fight, and the rule on going all-out. All-out lets it face a far larger boss."""
    all_out = rng.choice(("attacker", "never"))
    if rng.random() < 0.3:
        return [{"cliches": f"Brigands ({rng.randint(4, 5)}) x{len(party)}"}], all_out
    dice = round(len(party) * rng.uniform(3.2, 4.8)) if all_out == "attacker" else len(party) + rng.randint(5, 7)
    return [{"cliches": f"Boss ({dice})"}], all_out


# Each law gives how far the estimates for a party break it, in score. Below 0 it holds with room to spare.
# Those on wounds and foes are what a GM expects, and no theorems: all-out, a smaller pool can be the better one.


def a_hopeless_boss_is_under_one_percent(rng: Random, party: Fighters) -> float:
    """Try the party against at least 24 dice, by the book."""
    return _score(party, [{"cliches": f"Titan ({rng.randint(24, 30)})"}], "never") - 0.01


def fully_healed_fights_multiply(rng: Random, party: Fighters) -> float:
    """Try two or three fights in a row against each alone, by the book. Nobody has Lucky Shots, which stay spent."""
    party = [hero | {"lucky_shots": 0} for hero in party]
    names = ("Ogre", "Troll", "Giant")[: rng.randint(2, 3)]
    foes = [{"cliches": f"{name} ({len(party) + rng.randint(5, 7)})"} for name in names]
    apart = math.prod(_score(party, [foe], "never") for foe in foes)
    return abs(_score(party, [foe | {"wave": wave} for wave, foe in enumerate(foes, 1)], "never") - apart)


def a_wound_never_helps(rng: Random, party: Fighters) -> float:
    """Try a real fight with one die of the first character lost, and without."""
    foes, all_out = _contest(rng, party)
    cliche = rng.choice([each for each in parse(Fighter, party[0]).cliches if each.dice > 1])
    wounded = [party[0] | {"dice": {cliche.name: cliche.dice - 1}}, *party[1:]]
    return _score(wounded, foes, all_out) - _score(party, foes, all_out)


def another_foe_never_helps(rng: Random, party: Fighters) -> float:
    """Try a real fight with a small foe added, and without."""
    foes, all_out = _contest(rng, party)
    return _score(party, [*foes, {"cliches": f"Imp ({rng.randint(1, 3)})"}], all_out) - _score(party, foes, all_out)


def whole_sheets_do_as_well_as_their_best_cliches(rng: Random, party: Fighters) -> float:
    """Try a boss by the book, since with one cliché each that fight can be solved."""
    boss = [{"cliches": f"Boss ({len(party) + rng.randint(4, 7)})"}]
    best_only = [{"cliches": parse(Fighter, hero).cliches[:1]} for hero in party]
    return solve(_fight(best_only, boss, "never"), max_states=_SOLVED_STATES).score() - _score(party, boss, "never")


LAWS: tuple[Callable[[Random, Fighters], float], ...] = (
    a_hopeless_boss_is_under_one_percent,
    fully_healed_fights_multiply,
    a_wound_never_helps,
    another_foe_never_helps,
    whole_sheets_do_as_well_as_their_best_cliches,
)


def laws(count: int) -> None:
    """Print how far the laws are broken, by so many drawn parties that take them in turn."""
    broken_by = defaultdict(list)
    for number, law in zip(range(count), cycle(LAWS)):
        rng = Random(f"law {number}")
        broken_by[law.__name__.replace("_", " ")].append(POINTS * max(0.0, law(rng, drawn_party(rng))))
    print(f"| law | parties | points off | worst | parties over {_TOLERANCE} |\n|---|--:|--:|--:|--:|")
    for name, points in broken_by.items():
        too_far = np.greater(points, _TOLERANCE).sum()
        print(f"| {name} | {len(points)} | {np.mean(points):.1f} | {max(points):.1f} | {too_far} |")


def sure_wins(count: int) -> list[dict[str, Any]]:
    """Drawn parties against foes who stand no chance. Each party fights as a team, so that it could be drastic."""
    fights = []
    for rng in map(Random, range(count)):
        foes = rng.choice((f"Ogre ({rng.randint(2, 5)})", f"Rats ({rng.randint(1, 2)}) x{rng.randint(2, 4)}"))
        fight = _fight(drawn_party(rng), [{"cliches": foes}], rng.choice(("attacker", "never")))
        fights.append(fight | {"teams": {"Heroes": "always"}})
    return fights


def games_with_a_drastic_move(agent: Agent, fights: list[dict[str, Any]], games: int, side: int = 0) -> int:
    """Of so many games against `greedy`: in how many the agent's side makes a drastic move."""
    episodes = Spec("party", fights, seat=side).episodes(games, threads=1, observing=False)
    episodes.seed(0)
    episodes.reset()
    rows = np.arange(games)
    was_drastic = np.zeros(games, bool)
    while len(rows := rows[(episodes.waiting[rows] == AGENT) & (episodes.states["phase"][rows] != OVER)]):
        batch = episodes.batch(rows)
        choices = choices_of(agent, batch)
        actions = np.zeros(games, np.int64)
        was_drastic[rows] |= drastic_choices(situations_of(batch))[np.arange(len(rows)), choices]
        actions[rows] = actions_for(batch, choices)
        episodes.step(actions, rows)
    return int(was_drastic.sum())


def drastic_moves(count: int) -> None:
    """Print how often each kind of NPC disbands or drops a member, in so many sure wins."""
    agents = {name: built_in(name) for name in (*LEVELS, PERFECT, TRAINED, "reckless", "cowardly", "vicious")}
    agents |= {
        f"exported {name}": Exported(temperature=temperature) for name, temperature in (LEVELS | {PERFECT: 0.0}).items()
    }
    for name, agent in agents.items():
        games = _GAMES * count
        print(f"{name}: {games_with_a_drastic_move(agent, sure_wins(count), games)} of {games} games", flush=True)
