"""The study as a Markdown page."""

import textwrap
from collections.abc import Callable, Iterable, Sequence

from risus_gym.base.phrases import listed
from risus_lab.research.study import claims, party_claims
from risus_lab.research.study.claims import chance, points
from risus_lab.research.study.duel import Outcome
from risus_lab.research.study.findings import GROUPS, PERMISSIONS, Change, Findings
from risus_lab.research.study.parties import ALWAYS as PLAYERS_ALWAYS
from risus_lab.research.study.parties import WAYS
from risus_lab.research.study.scope import WEAPON, rule_flags, written
from risus_lab.research.study.thumbs import ALWAYS, BEHIND, CLAUSE_PRICE, NEVER, THUMBS, TIP, easiest_good

_EXAMPLES = ((2, 4), (3, 4), (4, 4), (4, 3), (4, 2), (5, 6), (6, 4))


def page(found: Findings) -> str:
    """Return the study as Markdown."""
    sections = (_lead, _thumbs, _tip, _pairs, _oddities, _players, _parties, _variants, _files)
    blocks = (block for section in sections for block in section(found))
    return "\n\n".join(block if block.startswith(("|", "-", "!", "`" * 3)) else _fill(block) for block in blocks) + "\n"


def _fill(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 110, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(_fill(f"- {line}", "  ") for line in lines)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    rule = ["---" if i < text_columns else "---:" for i in range(len(headings))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))


def _lead(found: Findings) -> list[str]:
    return [
        "# When should you go all-out?",
        f"**{found.thumb}.**",
        claims.price(found),
        "![Heat map of the score gained by going all-out, for each pair of ratings](when.png)",
        "Each square compares going all-out at your first attack with holding back, both sides playing best "
        f"afterwards. {claims.exceptions(found)} The [GM's sheet](gm-sheet.pdf) has the essentials on one page.",
        "Going all-out is the quick combat house rule: the two pools are compared die by die, so that one exchange "
        "can deal several hits. Your *score* is your chance to win, plus half the chance that both fall; a *point* is "
        "a hundredth of it. All figures are exact, with no sampling. You attack first, and unless it says otherwise "
        f"every cliché is appropriate and nobody has Lucky Shots. {claims.setting(found)}",
    ]


def _thumbs(found: Findings) -> list[str]:
    scope, costs = found.scope, found.costs
    ranked = sorted(THUMBS, key=lambda thumb: round(costs[thumb], 9))
    shown = [thumb for thumb in ranked if thumb in (*ranked[:3], found.thumb, BEHIND, TIP, ALWAYS, NEVER)]
    labels = {TIP: f"{TIP} (the author's tip)", found.thumb: f"**{found.thumb}**"}
    sizes = [sum(trial.group == group for trial in found.trials) for group in GROUPS]
    return [
        "## What a rule of thumb costs",
        "The points of score that each rule gives up, against a foe who knows the rule and makes the most of it. "
        "The rule settles only whether to go all-out; the choice of cliché and any pump are the best that go with it.",
        _table(
            ["rule", "mean", *(f"{group} ({size} fights)" for group, size in zip(GROUPS, sizes, strict=True))],
            (
                [
                    labels.get(thumb, str(thumb)),
                    *(points(each[thumb], 2) for each in (costs, *found.group_costs.values())),
                ]
                for thumb in shown
            ),
        ),
        f"The first group is every pair of ratings up to ({scope.top}). The starting characters are "
        f"{listed([written(s) for s in scope.starters])}, and the NPCs have one cliché, from ({min(scope.foes)}) to "
        f"({max(scope.foes)}). Whoever is named first follows the rule, and the four groups count equally in the mean. "
        f"Of the {len(THUMBS)} rules tried, the one in bold gives up least once each condition to remember is charged "
        f"{points(CLAUSE_PRICE)} points. " + " ".join([claims.worst_case(found), *claims.better_in_groups(found)]),
    ]


def _tip(found: Findings) -> list[str]:
    def cell(outcome: Outcome) -> str:
        return f"{chance(outcome.win)} in {outcome.exchanges:.1f}"

    return [
        "## The author's tip",
        "The house rule's author suggests using it when you are a couple of dice ahead. " + claims.tip_verdict(found),
        _table(
            ["your win chance, and exchanges", "no all-out", "you follow the tip", "every exchange all-out"],
            (
                [f"({mine}) against ({theirs})", cell(pair.never), cell(pair.tip), cell(pair.always)]
                for (mine, theirs), pair in found.pairs.items()
                if mine - theirs == 2
            ),
        ),
    ]


def _pairs(found: Findings) -> list[str]:
    def row(at: tuple[int, int]) -> list[str]:
        ways = found.pairs[at].never, found.pairs[at].best, found.pairs[at].always
        measures: list[Callable[[Outcome], str]] = [
            lambda way: chance(way.win),
            lambda way: f"{way.exchanges:.1f}",
            lambda way: f"{way.winner_loses:.1f}",
        ]
        return [f"({at[0]}) against ({at[1]})", *(" / ".join(map(measure, ways)) for measure in measures)]

    return [
        "## Odds, length and cost",
        " ".join([f"These are means over all {len(found.pairs)} pairs, against no all-out.", *claims.pace(found)]),
        "Each cell below reads: no all-out / both may, and play best / every exchange all-out.",
        _table(["fight", "you win", "exchanges", f"{found.rules.unit} the winner loses"], map(row, _EXAMPLES)),
        "![Heat maps of the win chance, the exchanges and the winner's losses, for each pair of ratings](pairs.png)",
    ]


def _oddities(found: Findings) -> list[str]:
    return ["## Why it works this way", *(f"**{heading}.** {text}" for heading, text in claims.oddities(found))]


def _players(found: Findings) -> list[str]:
    def table(gauntlets: bool) -> str:
        return _table(
            ["foes" if gauntlets else "foe", *PERMISSIONS],
            (
                [claims.foes(waves), *map(chance, wins.values())]
                for waves, wins in found.players.items()
                if (len(waves) > 1) == gauntlets
            ),
        )

    return [
        "## How it treats the players",
        "A starting character's chance to win, by who may go all-out. Whoever may, does so only when it is best. "
        f"Each figure is the mean over {listed([written(s) for s in found.scope.starters])}.",
        table(False),
        f"{claims.for_players(found, False)} {claims.who_gains(found)}",
        claims.spare_cliches(found),
        "![The win chance of a starting character against each foe, by who may go all-out](players.png)",
        "### Three fights in a row",
        f"The character has to win all three. Between fights, {claims.recovery(found)}; `--rule recover=N` sets that.",
        table(True),
        claims.for_players(found, True),
    ]


def _parties(found: Findings) -> list[str]:
    heading = "## A party against a boss or a horde"
    fights = found.parties
    if not fights:
        return [heading, "With pumps or advanced combat, party fights are too large to solve, so none was studied."]
    return [
        heading,
        f"**{party_claims.thumb(fights)}** {party_claims.price(fights)} These are means, against foes who may go "
        "all-out and play best.",
        f"{party_claims.effect(fights)} `risus balance --players best` works out both figures for your own party.",
        "![The win chance of a party against each boss and horde, by who may go all-out](parties.png)",
        "The table gives the party's chance to win, by who may go all-out. Every fighter has one cliché. The party "
        "attacks first, and teams up if that is best for it. A horde is a mob, and never does. Under "
        f"*{PLAYERS_ALWAYS}*, the party goes all-out at every attack and its foes play best. A horde here is several "
        "weak fighters. A grunt squad is one fighter with many dice, so it counts as a boss. Larger fights can't be "
        "solved exactly, and are left out.",
        _table(
            ["party", "foes", *WAYS],
            (
                [
                    *map(party_claims.side, (fight.party, fight.foes)),
                    *(chance(odds.win) for odds in fight.odds.values()),
                ]
                for fight in fights
            ),
            text_columns=2,
        ),
    ]


def _variants(found: Findings) -> list[str]:
    def row(change: Change) -> list[str]:
        variant, gains, costs = change
        best = easiest_good(costs)
        pays = sum(gain >= claims.NOTICEABLE for gain in gains.values())
        return [variant.title, str(best), points(costs[best]), points(costs[found.thumb]), f"{pays} of {len(gains)}"]

    return [
        "## Other rules",
        f"One change at a time, over every pair of ratings up to ({found.scope.variant_top}). In advanced combat "
        f"everyone has 10 health and a {WEAPON} weapon in hand. *All-out triples* is the rule `all_out_triples`: "
        "your inappropriate cliché deals triple hits when all-out too.",
        _table(
            ["change", "best rule there", "it gives up", "the rule of thumb gives up", "pairs where all-out pays"],
            map(row, found.changes),
            text_columns=2,
        ),
        _bullets(claims.under_variants(found)),
        "![Heat maps of the score gained by going all-out, under each change](variants.png)",
    ]


def _files(found: Findings) -> list[str]:
    flags = "".join(f" --rule {flag}" for flag in rule_flags(found.rules))
    return [
        "## Data, and your own table's rules",
        "This command writes the page, its plots, the sheet and the data:",
        f"```sh\nrisus study --out DIR{flags}\n```",
        "Add `--rule KEY=VALUE` for `pairing`, `pumps`, `system`, `ties`, `compare`, `all_out_triples`, `recover` or a "
        "team rule, and every figure and verdict is worked out again. "
        "Pumps and advanced combat together are too large to solve. "
        "`--force` replaces files that are already there. In the data, chances and scores are fractions.",
        _table(
            ["file", "a row for each"],
            [
                [
                    "[pairs.csv](pairs.csv)",
                    "pair of ratings: the gain at the first attack, then the results with no all-out (`never`), "
                    "best play (`best`), every exchange all-out (`always`) and the author's tip (`tip`)",
                ],
                ["[thumbs.csv](thumbs.csv)", "rule of thumb: the score that it gives up"],
                ["[players.csv](players.csv)", "starting character, foe or gauntlet, and who may go all-out"],
                ["[parties.csv](parties.csv)", "party, boss or horde, and who may go all-out"],
                ["[variants.csv](variants.csv)", "change of rules and pair of ratings: the gain at the first attack"],
            ],
            text_columns=2,
        ),
    ]
