"""Tactics cards: what they say, and what they lose."""

import re

import numpy as np
import pytest

from risus_agents.export.cards.card import Manner, estimated_card, exact_card
from risus_agents.export.cards.editing import Editor
from risus_agents.export.cards.lines import Line, plainest
from risus_agents.export.cards.playouts import Foe, against_the_judge
from risus_agents.export.cards.scenes import When
from risus_agents.export.cards.solved import SolvedFight
from risus_agents.export.cards.unknown_foes import against_unknown_parties
from risus_agents.export.cards.vocabulary import Vocabulary
from risus_gym import Fight, solve
from risus_gym.game.levels import LEVELS
from risus_gym.game.sense import Temperament
from support import armed, assert_near, duel, party

RANGED = duel(
    armed(3, 6, drawn=False), armed(3, 5, reach=1, drawn=False, items=[{"heals": "1d6"}]), system="advanced", zones=2
)
LITTLE_WORK = 2_000_000


def said(card, when):
    return [line for section in card.sections if section.when == when for line in section.lines]


class ByHand:
    """Reads a lone NPC's card as a GM would."""

    def __init__(self, lines):
        self.lines = lines

    def act(self, batch):
        raise AssertionError("It is graded by its chances.")

    def probabilities(self, batch):
        chances = np.zeros(batch.mask.shape)
        for row in range(len(batch)):
            all_out = self.all_out(self.lines, *(each.cliches[0].dice for each in batch.position(row).fighters))
            chances[row, :2] = 1 - all_out, all_out
        return chances

    def all_out(self, lines, foe, me):
        facts = {"smaller than": me < foe, "bigger than": me > foe, "the same size as": me == foe}

        def holds(condition):
            if found := re.fullmatch(r"(your|the foe's) .* is at (\d+)(?: or (less|more)| to (\d+))?", condition):
                dice, bound = me if found[1] == "your" else foe, int(found[2])
                return {"less": dice <= bound, "more": dice >= bound, None: bound <= dice <= int(found[4] or bound)}[
                    found[3]
                ]
            found = re.fullmatch(r"your biggest cliché is(n't)? (.*) the foe's", condition)
            return facts[found[2]] != bool(found[1])

        line, *later = lines
        if mistake := re.match(r"If a d6 shows (\d)", line):
            return np.average(
                ["all-out" in line, self.all_out(later, foe, me)], weights=[int(mistake[1]), 6 - int(mistake[1])]
            )
        fits = not line.startswith("If ") or all(map(holds, line[3:].partition(",")[0].split(" and ")))
        return "all-out" in line if fits else self.all_out(later, foe, me)


@pytest.mark.parametrize("manner", [Manner(0), Manner(1), Manner(4), Manner(2, LEVELS["novice"])])
def test_a_card_run_by_hand_loses_exactly_what_it_says(manner):
    solution = solve(duel(6, 5))
    card = exact_card(solution, 1, manner)
    reader = ByHand(said(card, "When you attack"))
    assert ("d6" in reader.lines[0]) == bool(manner.temperature)
    assert len(reader.lines) <= manner.most_lines + 1 + bool(manner.temperature)
    for foe, figure in ("optimal", card.regret), (None, card.exploitability):
        assert figure == pytest.approx(100 * (solution.played_by(foe, reader).score() - solution.score()), abs=1e-9)


@pytest.mark.parametrize(
    "fight", [RANGED, duel(4, "A [3], B (3); Lucky Shots x1", pumps=True), party([3, 2], ["A (5), B (2)"])]
)
def test_lines_make_a_card_much_better(fight):
    solution = solve(fight)
    assert exact_card(solution, 1, Manner()).exploitability < exact_card(solution, 1, Manner(0)).exploitability / 2


@pytest.mark.slow
def test_a_foe_who_has_read_the_card_for_starting_characters_gains_under_five_points():
    assert exact_card(solve("starting-characters"), 1, Manner()).exploitability < 5


def test_a_side_that_is_better_as_a_team_is_told_how_to_be_one():
    card = exact_card(solve("two-against-an-ogre"), 0, Manner())
    assert said(card, "At the start, and after a disband") == ["Team up."]
    assert said(card, "When you are hit")
    assert card.exploitability < 1


@pytest.mark.parametrize("system", ["classic", "advanced"])
def test_each_kind_of_npc_has_its_own_lines(system):
    foes = [
        {"cliches": sheet, "side": "Foes", "max_health": 2} for sheet in ("King: Rat (2), Sneak (1)", "Rats (1) x2")
    ]
    solution = solve({"rules": {"system": system}, "fighters": [{"cliches": "Tam (2)", "max_health": 2}, *foes]})
    assert {"King", "Rats 1 and 2"} <= {section.who for section in exact_card(solution, 1, Manner(3)).sections}


def test_a_lower_level_loses_more():
    solution = solve("two-against-an-ogre")
    novice, casual, perfect = (
        exact_card(solution, 0, Manner(temperature=LEVELS.get(level))).regret for level in ("novice", "casual", None)
    )
    assert novice > casual + 5 > perfect + 7


@pytest.mark.parametrize("exact", [True, False])
def test_a_hasty_card_ends_the_fight_sooner(exact):
    def exchanges(temperament):
        manner = Manner(temperament=temperament)
        card = exact_card(solution, 1, manner) if exact else estimated_card([solution.fight], 1, manner, LITTLE_WORK)
        return solution.played_by("optimal", ByHand(said(card, "When you attack"))).odds().exchanges

    solution = solve(duel({"cliches": 5, "all_out": "never"}, 6))
    assert exchanges(Temperament(haste=10)) < 0.9 * exchanges(None)


@pytest.mark.parametrize(("fight", "side"), [("two-against-an-ogre", 0), (RANGED, 0), (RANGED, 1), (duel(5, 5), 1)])
def test_a_card_scores_in_playouts_what_the_solver_says(fight, side):
    """The foe has no noise, and in fights this small it plays all but perfectly."""
    solution = solve(fight)
    solved = SolvedFight(solution, vocabulary := Vocabulary([solution.fight], side))
    tactics = Editor(vocabulary, solved.lessons(solved.best, solved.best), 3).edited(plainest(vocabulary))
    attack = next(i for i, occasion in enumerate(vocabulary.occasions) if occasion.when == When.ATTACK)
    tactics = (*tactics[:attack], (Line((), 1, faces=3), *tactics[attack]), *tactics[attack + 1 :])
    played = against_the_judge(
        [solution.fight], vocabulary, tactics, None, Foe(), 600, np.inf, np.random.default_rng(0)
    )
    assert played.scores.mean() == pytest.approx(solved.score(solved.against_best_play(tactics)), abs=0.025)


def test_an_aggressor_whose_card_never_attacks_loses_its_playouts():
    fight = Fight(duel(armed(6), armed(1, 1), system="advanced", zones=3))
    vocabulary = Vocabulary([fight], 0)
    wait = [instruction.phrase for instruction in vocabulary.occasions[0].instructions].index("wait")
    tactics = ((Line((), wait),), *plainest(vocabulary)[1:])
    played = against_the_judge([fight], vocabulary, tactics, None, Foe(), 200, np.inf, np.random.default_rng(0))
    solved = SolvedFight(solve(fight), vocabulary)
    assert played.finished
    assert_near(played.scores, solved.score(solved.against_a_reader(tactics)))


def test_an_estimated_card_learns_lines_and_its_range_holds_a_poor_cards_loss():
    solution = solve(duel(7, 7))
    bare, full = (estimated_card([solution.fight], 1, Manner(lines), LITTLE_WORK) for lines in (0, 4))
    lost = [
        100 * (solution.played_by("optimal", ByHand(said(card, "When you attack"))).score() - solution.score())
        for card in (bare, full)
    ]
    assert lost[1] < lost[0] / 2
    assert bare.interval[0] < lost[0] < bare.interval[1] < lost[0] + 4
    assert full.exploitability is None


def test_games_that_are_too_long_are_cut_short_and_say_so():
    assert not estimated_card([Fight(duel(12, 12, all_out="never", pumps=True))], 1, Manner(), 1).finished


@pytest.mark.parametrize("side", [0, 1])
def test_a_field_keeps_the_npcs_and_the_rules_and_varies_the_party(side):
    given = Fight(RANGED | {"first": "Blue", "aggressor": "Blue"}).scenario
    fights = [fight.scenario for fight in against_unknown_parties(given, side, 3)]
    npc = 3 * side
    assert {(each.fighters[npc].weapons, each.rules, each.sides.count(1 - side)) for each in fights} == {
        (given.fighters[side].weapons, given.rules, 3)
    }
    assert {(each.first, each.aggressor == "Blue") for each in fights} == {("Blue", True) if side else (None, False)}
    assert len({each.fighters for each in fights}) == len(fights)
