"""`risus study`: the committed page against the solver, and the study's shortcuts against the plain engine."""

import re
import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from typer.testing import CliRunner

from risus_gym import RisusError, solve
from risus_lab.cli import app_for
from risus_lab.research.study import claims, party_claims
from risus_lab.research.study.duel import SolvedDuel
from risus_lab.research.study.findings import GROUPS, PERMISSIONS, Trial, run_study
from risus_lab.research.study.gm_sheet import gm_sheet
from risus_lab.research.study.publish import FIGURES, PAGE, SHEET, TEXTS
from risus_lab.research.study.scope import Scope, duel, study_rules
from risus_lab.research.study.thumbs import ALWAYS, BEHIND, NEVER, THUMBS, TIP, Thumb
from support import ROOT, party

DOCS = ROOT / "docs" / "study"
SMALL = Scope(
    top=6,
    variant_top=2,
    starters=((3, 2),),
    foes=(3,),
    gauntlets=((2, 2, 2),),
    party_fights=(((2, 2), (4,)), ((2, 2), (1, 1))),
)
USUAL = study_rules({})


@pytest.fixture(scope="module")
def found():
    return run_study(USUAL, Scope())


@pytest.mark.parametrize("name", TEXTS)
def test_the_committed_study_is_what_the_solver_gives(found, name):
    committed = (DOCS / name).read_text(encoding="utf-8")
    assert TEXTS[name](found) == committed, "Run: risus study --out docs/study --force"


def test_the_page_links_to_every_file_and_no_other():
    links = set(re.findall(r"\]\((.+?)\)", (DOCS / PAGE).read_text(encoding="utf-8")))
    assert links | {PAGE} == {*TEXTS, *FIGURES} == {path.name for path in DOCS.iterdir()}


def test_reference_values(found):
    assert found.pairs[4, 3].never.win == pytest.approx(0.895, abs=5e-4)
    assert found.pairs[4, 3].always.win == pytest.approx(0.608, abs=5e-4)
    assert found.pairs[5, 6].always.win == pytest.approx(0.561, abs=5e-4)


@pytest.mark.parametrize("given", [{}, {"pumps": True}, {"system": "advanced"}])
@pytest.mark.parametrize("who", PERMISSIONS)
def test_barring_moves_is_the_same_as_changing_the_rules(given, who):
    scenario = duel(study_rules(given), (3, 2), (4,))
    outcome = SolvedDuel(scenario).outcome(*PERMISSIONS[who])
    for fighter, habit in zip(scenario["fighters"], PERMISSIONS[who], strict=True):
        fighter["all_out"] = {None: "attacker", NEVER: "never", ALWAYS: "always"}[habit]
    odds = solve(scenario, max_states=200_000).odds()
    assert (outcome.win, outcome.draw, outcome.exchanges) == pytest.approx((odds.win, odds.draw, odds.exchanges))


@pytest.mark.parametrize("thumb", [BEHIND, TIP, Thumb(most=0, spare_last_die=True)], ids=str)
def test_a_rule_scores_the_same_as_an_agent_that_follows_it(thumb):
    class Follower:
        def act(self, batch):
            actions = []
            for row in range(len(batch)):
                mine, theirs = (fighter.cliches[0].dice for fighter in batch.position(row).fighters)
                hold_back, all_out = sorted(
                    np.flatnonzero(batch.mask[row]), key=lambda action: "all" in batch.action_names[action]
                )
                actions.append(all_out if thumb(mine, theirs) else hold_back)
            return np.array(actions)

    scenario = duel(USUAL, (5,), (4,))
    assert SolvedDuel(scenario).score(thumb) == pytest.approx(
        solve(scenario, max_states=1000).played_by(Follower(), None).score()
    )


@pytest.mark.parametrize("given", [{}, {"pumps": True}, {"system": "advanced"}])
def test_the_heat_map_agrees_with_advice(given):
    scenario = duel(study_rules(given), (3,), (4,))
    attacks = [pair for pair in solve(scenario, max_states=2_000_000).ranked() if " with " in pair[0].label]
    best = [max(odds.score for option, odds in attacks if option.all_out == wanted) for wanted in (True, False)]
    assert SolvedDuel(scenario).opening_gain() == pytest.approx(best[0] - best[1])


def test_the_winners_loss_in_a_fight_worked_by_hand():
    # (2) against (1) rolls higher with chance 181/216 and lower with 20/216. It wins hurt half as often as it is hit.
    assert SolvedDuel(duel(USUAL, (2,), (1,))).outcome(NEVER, NEVER).winner_loses == pytest.approx(20 / 201 / 2)


def test_mean_matches_by_brute_force():
    rolls = list(product(range(6), repeat=5))
    cancelled = sum(min(roll[:2].count(face), roll[2:].count(face)) for roll in rolls for face in range(6))
    assert claims.matches(2, 3) == pytest.approx(cancelled / len(rolls))


def test_rules_of_thumb_say_what_they_do():
    assert len({str(thumb) for thumb in THUMBS}) == len(THUMBS)
    for thumb, words, leads in [
        (Thumb(most=0), "Go all-out unless you are ahead", [-2, -1, 0]),
        (Thumb(most=1), "Go all-out unless you are 2 or more dice ahead", [-2, -1, 0, 1]),
        (Thumb(least=-1), "Go all-out unless you are 2 or more dice behind", [-1, 0, 1, 2]),
        (BEHIND, "Go all-out when you are behind", [-2, -1]),
        (TIP, "Go all-out when you are 2 or more dice ahead", [2]),
    ]:
        assert (str(thumb), [lead for lead in range(-2, 3) if thumb(4 + lead, 4)]) == (words, leads)


def test_verdicts_follow_the_figures(found):
    swapped = {at: pair._replace(tip=pair.never, never=pair.tip) for at, pair in found.pairs.items()}
    assert "backwards for winning, and it is right for speed" in claims.tip_verdict(found)
    assert "right for winning, and it is wrong for speed" in claims.tip_verdict(replace(found, pairs=swapped))


def test_a_party_fight_is_the_one_that_advice_solves(found):
    fight = found.parties[0]
    for way, rule in (("nobody", "never"), ("both", "attacker")):
        assert fight.odds[way].win == pytest.approx(solve(party(fight.party, fight.foes, all_out=rule)).odds().win)
    for fight in found.parties:
        score = {way: odds.score for way, odds in fight.odds.items()}
        assert max(score["NPCs only"], score["players always"]) - 1e-9 <= score["both"] <= score["players only"] + 1e-9


def test_the_party_rule_follows_the_figures_and_is_on_the_sheet(found):
    def swapped(odds):
        return odds | {"NPCs only": odds["players always"], "players always": odds["NPCs only"]}

    assert "go all-out against a boss" in party_claims.thumb(found.parties)
    assert "hold back against a boss" in party_claims.thumb([f._replace(odds=swapped(f.odds)) for f in found.parties])
    assert party_claims.thumb(found.parties).rstrip(".") in [text.get_text() for text in gm_sheet(found).texts]


def test_a_rule_that_is_only_easier_is_not_called_better(found):
    usual = dict.fromkeys(THUMBS, 0.1) | {BEHIND: 0.0}
    trials = [Trial(group, "", usual | {ALWAYS: 0.0005} if group == GROUPS[0] else usual) for group in GROUPS]
    assert list(claims.better_in_groups(replace(found, trials=trials))) == []


def test_the_sheet_shows_the_rules_given_and_stays_on_its_page(found):
    other = run_study(study_rules({"pairing": "lowest", "pumps": True, "recover": 2}), SMALL)
    figure = gm_sheet(other)
    words = " ".join(text.get_text() for text in figure.texts)
    assert all(part in words for part in ("rest from the lowest", "Pumps are on", "regains 2 dice"))
    squares = [text.get_text() for text in figure.axes[1].texts]
    assert squares == [f"{100 * pair.best.win:.0f}" for pair in other.pairs.values()]
    assert other.pairs[4, 3].best.win != pytest.approx(found.pairs[4, 3].best.win, abs=0.01)
    for sheet in (figure, gm_sheet(found)):
        boxes = [text.get_window_extent() for text in sheet.texts]
        assert all(box.y0 > 0.3 * sheet.dpi and box.x1 < sheet.bbox.x1 - 0.3 * sheet.dpi for box in boxes)


@pytest.mark.slow
def test_the_command_writes_everything_and_overwrites_only_when_asked(tmp_path, monkeypatch):
    monkeypatch.setattr("risus_lab.research.study.scope.Scope", lambda: SMALL)
    (tmp_path / PAGE).write_text("mine")
    command = ["study", "--out", str(tmp_path), "--rule", "ties=both"]
    assert "already exists" in str(CliRunner().invoke(app_for(), command).exception)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]

    assert CliRunner().invoke(app_for(), [*command, "--force"], catch_exceptions=False).exit_code == 0
    assert {path.name for path in tmp_path.iterdir()} == {*TEXTS, *FIGURES}
    assert "--rule ties=both" in (tmp_path / PAGE).read_text(encoding="utf-8")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / SHEET).read_bytes())) == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--rule all_out=never", "varies who may go all-out"),
        ("--rule zones=3", "zones cannot be set"),
        ("--rule round_limit=3", "round_limit cannot be set"),
        ("--rule system=advanced --rule pumps=true", "too large"),
        ("", "is a file"),
    ],
)
def test_refusals_name_the_cause(flags, cause):
    with pytest.raises(RisusError, match=cause):
        CliRunner().invoke(app_for(), ["study", "--out", __file__, *flags.split()], catch_exceptions=False)


def test_help_imports_nothing_heavy():
    code = "import sys, risus_lab.cli; print(*{'numba', 'matplotlib', 'joblib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
