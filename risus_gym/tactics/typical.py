"""Where `typical`, a table of ordinary players, differs from the other baselines. docs/forecast.md prints its rules."""

from risus_gym.rules.choices import FIGHT_APART, TEAM_UP, boosting, naming, offers
from risus_gym.rules.fighters import rows_of
from risus_gym.rules.pools import Pool, declared_pool, own_dice, pool_with
from risus_gym.rules.records import ATTACKER, BOOST, DEFENDER, Setup, State
from risus_gym.tactics.declare import best_cliche


def _mean_roll(pool: Pool) -> float:
    """A helper's die adds 6 one time in six, and so 1 on average."""
    return pool.dice * (pool.sides + 1) / 2 + pool.helpers


def _size(setup: Setup, state: State, row: int, cliche: int) -> float:
    """What a cliché rolls on average, by itself."""
    return _mean_roll(Pool(own_dice(setup, state, row, cliche, False), setup.sheets[row].cliches[cliche].sides, 0))


def usual_cliche(setup: Setup, state: State, row: int) -> int:
    """Return a fighter's best appropriate cliché. With none appropriate, or in a team, it is `best_cliche`."""
    sheet = setup.sheets[row]
    usual = best_cliche(setup, state, row)
    if state.teamed[sheet.side]:
        return usual
    largest = 0.0
    for cliche in range(sheet.n_cliches):
        size = _size(setup, state, row, cliche)
        if size > largest and not sheet.cliches[cliche].inappropriate:
            usual = cliche
            largest = size
    return usual


def _is_behind(setup: Setup, state: State, cliche: int) -> bool:
    """Whether this cliché would roll less than the other side, on average. An attacker expects the best defence."""
    mine = pool_with(setup, state, state.role, cliche, 0, 0)
    if state.role == ATTACKER:
        theirs = pool_with(setup, state, DEFENDER, best_cliche(setup, state, state.who[DEFENDER]), 0, 0)
    else:
        theirs = declared_pool(setup, state, ATTACKER)
    return _mean_roll(mine) < _mean_roll(theirs)


def declare_typically(setup: Setup, state: State, choices: int) -> int:
    """Return the cliché or the boost to declare. Only when behind does it go all-out or spend a Lucky Shot."""
    if state.phase == BOOST:
        has_lucky_shot = offers(choices, boosting(0, True))
        return boosting(0, has_lucky_shot and _is_behind(setup, state, state.cliche[state.role]))
    cliche = usual_cliche(setup, state, state.who[state.role])
    if not offers(choices, naming(cliche, False)):
        return naming(cliche, True)
    may_go_all_out = offers(choices, naming(cliche, True))
    return naming(cliche, may_go_all_out and _is_behind(setup, state, cliche))


def _largest_cliche(setup: Setup, state: State, side: int) -> float:
    """The size of the largest cliché among a side's standing fighters."""
    first, stop = rows_of(setup, side)
    largest = 0.0
    for row in range(first, stop):
        if state.fighters[row].health > 0:
            largest = max(largest, _size(setup, state, row, best_cliche(setup, state, row)))
    return largest


def _has_begun(setup: Setup, state: State) -> bool:
    """Whether anyone has had a turn in this round. A side is then asked to team up only because its team has ended."""
    begun = state.replying != 0
    for row in range(setup.n):
        begun |= state.fighters[row].acted != 0
    return begun


def team_up_or_not(setup: Setup, state: State) -> int:
    """Team up against a team, or against a cliché as large as the side's best. A team that has ended forms again."""
    enemy = 1 - state.side
    is_matched = _largest_cliche(setup, state, enemy) >= _largest_cliche(setup, state, state.side)
    return TEAM_UP if state.teamed[enemy] or is_matched or _has_begun(setup, state) else FIGHT_APART
