"""Where `typical`, a table of ordinary players, differs from the other baselines. docs/gm.md has its rules."""

from risus_gym.rules.choices import boosting, naming, offers
from risus_gym.rules.pools import Pool, declared_pool, pool_with
from risus_gym.rules.records import ATTACKER, BOOST, DEFENDER, Setup, State
from risus_gym.tactics.declare import best_cliche


def _mean_roll(pool: Pool) -> float:
    """A helper's die adds 6 one time in six, and so 1 on average."""
    return pool.dice * (pool.sides + 1) / 2 + pool.helpers


def _is_behind(setup: Setup, state: State, cliche: int, pump: int, lucky_shot: bool) -> bool:
    """Whether this would roll less than the other side, on average. An attacker expects the best defence."""
    mine = pool_with(setup, state, state.role, cliche, pump, lucky_shot)
    if state.role == ATTACKER:
        theirs = pool_with(setup, state, DEFENDER, best_cliche(setup, state, state.who[DEFENDER]), 0, 0)
    else:
        theirs = declared_pool(setup, state, ATTACKER)
    return _mean_roll(mine) < _mean_roll(theirs)


def _boost(setup: Setup, state: State, choices: int, pumps: bool) -> int:
    """When behind, a Lucky Shot, and then as much of a pump as it takes to draw level."""
    cliche = state.cliche[state.role]
    lucky_shot = offers(choices, boosting(0, True)) and _is_behind(setup, state, cliche, 0, False)
    pump = 0
    while pumps and offers(choices, boosting(pump + 1, False)) and _is_behind(setup, state, cliche, pump, lucky_shot):
        pump += 1
    return boosting(pump, lucky_shot)


def declare_typically(setup: Setup, state: State, choices: int, goes_all_out: bool, pumps: bool) -> int:
    """Return the cliché or the boost to declare. Even if it `goes_all_out` or `pumps`, it does so only when behind."""
    if state.phase == BOOST:
        return _boost(setup, state, choices, pumps)
    cliche = best_cliche(setup, state, state.who[state.role])
    if not offers(choices, naming(cliche, False)):
        return naming(cliche, True)
    may_go_all_out = goes_all_out and offers(choices, naming(cliche, True))
    return naming(cliche, may_go_all_out and _is_behind(setup, state, cliche, 0, False))
