"""`risus compare`."""

import pytest

from risus_gym import solve
from risus_lab.research.study.effects_report import _length
from support import FOUR, answer, duel, output, risus


def test_it_opens_with_a_sentence_and_fits_a_terminal(monkeypatch, tmp_path):
    monkeypatch.setenv("COLUMNS", "80")
    text = output("compare", "--rule", "compare=best_set", "--out", tmp_path / "plot.png")
    assert " ".join(text.split()).startswith(
        "Fights are a tenth longer, and a side one die behind wins 19% of them, up from 10%."
    )
    assert "(3) 98 (>99) 83 (92) 50 (50) 19 (10) 5 (1) 1 (<1)" in " ".join(text.split())
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert risus("compare", "--rule", "crits=double", "--out", tmp_path / "plot.png").code == 2


@pytest.mark.parametrize(
    "rule", [{"crits": "double"}, {"all_out": "attacker"}, {"compare": "highest", "ties": "underdog"}]
)
def test_its_figures_are_those_of_the_solver(rule):
    found = answer("compare", *(f"--rule={key}={value}" for key, value in rule.items()))
    for name, rules in (("book", {"all_out": "never"}), ("house", {"all_out": "never"} | rule)):
        odds = solve(duel(2, 3, **rules)).odds()
        pair = next(each for each in found[name]["pairs"] if (each["yours"], each["foes"]) == (2, 3))
        assert (pair["win"], pair["exchanges"]) == pytest.approx((odds.win, odds.exchanges))
        assert found[name]["first_hit"]["3"] == pytest.approx(odds.loss)
        odd = {"cliches": 3, "inappropriate": ["Fighter"]}
        assert found[name]["inappropriate"]["3"] == pytest.approx(solve(duel(odd, 3, **rules)).odds().win)


@pytest.mark.parametrize("fight", [(FOUR, "Troll (8)"), ("--adventure", "drowned-bell")])
def test_a_users_fight_gets_the_figures_of_its_forecast(fight):
    found = answer("compare", *fight, "--rule", "crits=multiples")
    assert found["book"]["party"]["win"] == answer("forecast", *fight, "--by-the-book")["win"]
    assert (
        found["house"]["party"]["win"]
        == answer("forecast", *fight, "--by-the-book", "--rule", "crits=multiples")["win"]
    )


def test_a_users_all_out_is_played(tmp_path):
    (tmp_path / "rule.py").write_text("def all_out(attack, defence):\n    return 0, 9\n")
    found = answer("compare", "Knight (2)", "Troll (4)", "--dice-rule", tmp_path / "rule.py")
    assert (found["house"]["one_die_behind"], found["house"]["length"]) == pytest.approx((1, 1), abs=0.2)


@pytest.mark.parametrize("given", [(), ("--rule", "crits=none")])
def test_it_needs_a_rule_that_differs_from_the_book(given):
    ran = risus("compare", *given)
    assert (ran.code, "differs from the book" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (0.67, "a third shorter"),
        (0.5, "half as long"),
        (0.85, "15% shorter"),
        (1.01, "about as long"),
        (3, "3.0 times as long"),
    ],
)
def test_a_change_of_length_in_words(ratio, words):
    assert _length(ratio) == words
