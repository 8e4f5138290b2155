"""What the findings show, in sentences. Every figure and every direction in them is worked out, never assumed."""

from collections.abc import Iterable, Iterator, Sequence
from math import comb
from statistics import fmean

from risus_gym.base.phrases import count, listed, percent
from risus_lab.research.study.findings import Findings
from risus_lab.research.study.scope import WEAPON, Ratings, written
from risus_lab.research.study.thumbs import BEHIND, TIP, easiest_good

NOTICEABLE = 0.0005  # a smaller change of score shows as 0.0 points
_POOR = 0.02  # the cost past which a rule of thumb comes with a warning


def points(score: float, places: int = 1, sign: bool = False) -> str:
    """Return a score in points, which are hundredths, with a real minus sign."""
    rounded = round(round(100 * score, 8), places) + 0.0
    plus = "+" if sign and rounded > 0 else ""
    return f"{plus}{rounded:.{places}f}".replace("-", "−")


def chance(value: float) -> str:
    """Return a chance as a percentage, rounded so that it comes out the same on every machine."""
    return percent(round(value, 13), 1)


def foes(waves: Sequence[Ratings]) -> str:
    """Return the ratings of some foes who come one after another."""
    return ", ".join(map(written, waves))


def _moves(change: float) -> str:
    if abs(change) < NOTICEABLE:
        return "hardly moves"
    return f"{'rises' if change > 0 else 'falls'} by {points(abs(change))} points"


def _from_to(before: Iterable[float], after: Iterable[float]) -> str:
    old, new = f"{fmean(before):.1f}", f"{fmean(after):.1f}"
    return f"stays at {old}" if old == new else f"{'rises' if float(new) > float(old) else 'falls'} from {old} to {new}"


def setting(found: Findings) -> str:
    """Say which rules the study was run under."""
    rules = found.rules
    ties = {"reroll": "are rolled again", "underdog": "go to the smaller pool", "both": "hit both sides"}[rules.ties]
    triples = "hit triple" if rules.all_out_triples else "earn nothing extra"
    compared = {"total": "totals", "highest": "the highest die"}.get(rules.compare, f"scores by {rules.compare}")
    if rules.crits != "none":
        compared += f", with crits={rules.crits}"
    combat = f"{rules.system.capitalize()} combat"
    if rules.system == "advanced":
        combat += f", everyone with 10 health and a {WEAPON} weapon in hand; a stand-off is your loss"
    return (
        combat + f". Pumps are {'on' if rules.pumps else 'off'}. Ordinary exchanges compare "
        f"{compared}, and ties {ties}. All-out dice pair off from "
        f"the {rules.pairing}, and inappropriate clichés {triples} when all-out."
    )


def price(found: Findings) -> str:
    """What the rule of thumb costs, next to its rivals."""
    costs = found.costs
    rivals = [
        f"{name} gives up {points(costs[thumb])}"
        for thumb, name in (
            (BEHIND, "going all-out only when behind"),
            (TIP, "going all-out when two or more dice ahead"),
        )
        if thumb != found.thumb
    ]
    told = (
        "Compare the dice now in your best cliché with those in your foe's. Against best play, this rule gives up "
        f"{points(costs[found.thumb])} points of score in 100, on average over {len(found.trials)} duels of lone "
        f"clichés and starting characters. {', and '.join(rivals).capitalize()}."
    )
    if costs[found.thumb] > _POOR:
        told += " No simple rule fits these settings well, so trust the heat map first."
    return told


def worst_case(found: Findings) -> str:
    """Say where the rule of thumb gives up most."""
    worst = max(found.trials, key=lambda trial: round(trial.costs[found.thumb], 9))
    return f"Its worst fight is {worst.fight}, where it gives up {points(worst.costs[found.thumb])} points."


def better_in_groups(found: Findings) -> Iterator[str]:
    """Say which groups of fights have a better rule than the rule of thumb."""
    for group, costs in found.group_costs.items():
        better = easiest_good(costs)
        if (saved := costs[found.thumb] - costs[better]) >= NOTICEABLE:  # it may be only easier
            yield f'In the group "{group}", "{str(better).lower()}" is {points(saved, 2)} points better.'


def exceptions(found: Findings) -> str:
    """The first attacks at which the rule of thumb is wrong."""
    misses = [
        (abs(pair.gain), f"{'go all-out' if pair.gain > 0 else 'hold back'} with ({mine}) against ({theirs})")
        for (mine, theirs), pair in found.pairs.items()
        if abs(pair.gain) >= NOTICEABLE and (pair.gain > 0) != found.thumb(mine, theirs)
    ]
    if not misses:
        return f"No first attack in the {len(found.pairs)} pairs is noticeably better than the rule's."
    worst = sorted(misses, key=lambda miss: -round(miss[0], 9))[:3]
    return (
        f"The rule picks the wrong first attack in {len(misses)} of the {len(found.pairs)} pairs. "
        f"{'Above all, ' if len(misses) > 3 else 'Instead, '}"
        + listed([f"{advice} ({points(gain)} points)" for gain, advice in worst])
        + "."
    )


def tip_verdict(found: Findings) -> str:
    """Say whether the tip to go all-out when ahead is right, for winning and for speed."""
    ahead = [pair for (mine, theirs), pair in found.pairs.items() if TIP(mine, theirs)]
    changes = [pair.tip.score - pair.never.score for pair in ahead]
    saved = fmean(pair.never.exchanges - pair.tip.exchanges for pair in ahead)
    mean = fmean(changes)
    winning = "is right for" if mean > 0 else "is backwards for"
    if abs(mean) < NOTICEABLE:
        winning = "makes no difference to"
    speed = "is right for" if saved > 0 else "is wrong for"
    if abs(saved) < 0.05:
        speed = "makes no difference to"
    return (
        f"The tip {winning} winning, and it {speed} speed. Of the {len(ahead)} pairs in which you start two or more "
        f"dice ahead, following it lowers your score in {sum(c <= -NOTICEABLE for c in changes)} and raises it in "
        f"{sum(c >= NOTICEABLE for c in changes)}, against a foe who never goes all-out. On average your score "
        f"{_moves(mean)}, and the number of exchanges "
        f"{_from_to((p.never.exchanges for p in ahead), (p.tip.exchanges for p in ahead))}."
    )


def pace(found: Findings) -> Iterator[str]:
    """Say what all-out does to the length of a fight, and to what the winner loses."""
    pairs = found.pairs.values()
    unit = found.rules.unit
    for name, way in (("When both may go all-out and play best", "best"), ("When every exchange is all-out", "always")):
        length = _from_to((p.never.exchanges for p in pairs), (getattr(p, way).exchanges for p in pairs))
        cost = _from_to((p.never.winner_loses for p in pairs), (getattr(p, way).winner_loses for p in pairs))
        yield f"{name}, the mean number of exchanges {length}, and the winner's loss of {unit} {cost}."


def matches(first: int, second: int) -> float:
    """The mean number of cancelled pairs between two pools of six-sided dice."""

    def at_least(showing: int, dice: int) -> float:
        return float(sum(comb(dice, k) * 5 ** (dice - k) for k in range(showing, dice + 1)) / 6**dice)

    return 6 * sum(at_least(k, first) * at_least(k, second) for k in range(1, min(first, second) + 1))


def _both_ways(found: Findings, mine: int, theirs: int) -> str:
    pair = found.pairs[mine, theirs]
    return (
        f"({mine}) beats ({theirs}) {chance(pair.never.win)} of the time if no exchange is all-out, "
        f"and {chance(pair.always.win)} if every one is."
    )


def oddities(found: Findings) -> Iterator[tuple[str, str]]:
    """Headings and their explanations."""
    pairs = found.pairs
    yield (
        "Matching dice count against the larger pool",
        "In an ordinary exchange, an extra die is one more chance to roll high. All-out, it is also one more face "
        "for the other side to match, and every match is a hit on whoever rolled more dice. A die has only six faces, "
        f"so matches are common: {matches(3, 4):.1f} a roll between (3) and (4), and {matches(5, 6):.1f} between (5) "
        "and (6). In return the larger side gets its one spare die, and only if it also wins a comparison. "
        + _both_ways(found, 4, 3),
    )
    upsets = [(a, b) for (a, b), pair in pairs.items() if a < b and pair.always.score > 0.5 + NOTICEABLE]
    if upsets:
        yield (
            "The weaker fighter can be the favourite",
            "Larger pools match more often, while a lead of one die is still worth one spare die. When every exchange "
            f"is all-out, the smaller pool is the favourite in {count(len(upsets), 'pairing')} of ratings, starting "
            f"with ({upsets[0][0]}) against ({upsets[0][1]}). " + _both_ways(found, *upsets[0]),
        )

    def drop(at: tuple[int, int]) -> float:
        return round(pairs[at].best.score - pairs[at[0] + 1, at[1]].best.score, 9)

    mine, theirs = max((at for at in pairs if at[0] < found.scope.top), key=drop)
    if drop((mine, theirs)) >= NOTICEABLE:
        fewer = pairs[mine, theirs]
        yield (
            "One more die can hurt",
            "A cliché is always rolled whole, so it cannot drop a die to be the smaller side and collect the matches. "
            f"With both sides playing best, ({mine}) scores {points(fewer.best.score)} against ({theirs}), "
            f"but ({mine + 1}) scores only {points(pairs[mine + 1, theirs].best.score)}.",
        )


def for_players(found: Findings, gauntlets: bool) -> str:
    """Say what all-out does to a starting character's chances, in single fights or in gauntlets."""
    rows = [wins for waves, wins in found.players.items() if (len(waves) > 1) == gauntlets]

    def change(who: str) -> str:
        return _moves(fmean(wins[who] - wins["nobody"] for wins in rows))

    return (
        f"With no all-out, a starting character wins {chance(fmean(wins['nobody'] for wins in rows))} of these "
        f"{'gauntlets' if gauntlets else 'fights'}. That {change('players only')} if only players may go all-out, "
        f"{change('NPCs only')} if only NPCs may, {change('both')} if both may, and {change('every exchange')} if "
        "every exchange is all-out."
    )


def who_gains(found: Findings) -> str:
    """Say against which foes all-out helps the players, and against which it hurts."""
    changes = {waves: wins["both"] - wins["nobody"] for waves, wins in found.players.items() if len(waves) == 1}
    helped = [foes(waves) for waves, change in changes.items() if change >= NOTICEABLE]
    hurt = [foes(waves) for waves, change in changes.items() if change <= -NOTICEABLE]
    effects = [f"{verb} them against {listed(some)}" for verb, some in (("hurts", hurt), ("helps", helped)) if some]
    return f"For the players, letting both sides go all-out {'; it '.join(effects) or 'changes little'}."


def spare_cliches(found: Findings) -> str:
    """What the rest of a sheet is worth, against the strongest NPC."""
    starter = found.scope.starters[0]
    foe = max(found.scope.foes)
    whole = next(met.outcomes for met in found.encounters if (met.starter, met.waves) == (starter, ((foe,),)))
    alone = found.pairs[starter[0], foe]
    return (
        "A sheet with several clichés can pick which pool to roll at each exchange, and an NPC with one cannot. "
        f"Against ({foe}), {written(starter)} wins {chance(whole['nobody'].win)} with no all-out and "
        f"{chance(whole['both'].win)} when both may; a lone ({starter[0]}) wins {chance(alone.never.win)} and "
        f"{chance(alone.best.win)}."
    )


def recovery(found: Findings) -> str:
    """Say what comes back between the fights of a gauntlet."""
    back = found.rules.rest_after(0)
    if back == "all":
        return "everything lost comes back"
    if found.rules.system == "advanced":
        return f"{back} health comes back"
    return f"each cliché regains {count(back, 'die', 'dice')}"


def under_variants(found: Findings) -> Iterator[str]:
    """Where another rule is at least a point better than the rule of thumb."""
    holds = []
    for change in found.changes[1:]:
        better = easiest_good(change.costs)
        if (saved := change.costs[found.thumb] - change.costs[better]) >= 0.01:
            yield f"{change.variant.title}: {str(better).lower()}, which is {points(saved)} points better."
        else:
            holds.append(change.variant.title.lower())
    if holds:
        yield f"The rule of thumb stays within a point of the best rule tried, with each of these: {'; '.join(holds)}."
