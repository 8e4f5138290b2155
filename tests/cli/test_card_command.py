"""`risus card`."""

import pytest

from support import risus


def one_line(ran):
    assert ran.code == 0, ran.err
    return " ".join(ran.out.split())


def test_the_card_is_printed_and_written(tmp_path):
    ran = risus("card", "--scenario", "catman", "--out", tmp_path / "card.txt")
    assert ran.out == (tmp_path / "card.txt").read_text(encoding="utf-8")
    assert ran.out.startswith("Tactics for Robot against Catman")
    assert one_line(ran).endswith("Both figures are exact.")
    assert "--force" in risus("card", "--scenario", "catman", "--out", tmp_path / "card.txt").err
    assert "is a directory" in risus("card", "--scenario", "catman", "--out", ".", "--force").err
    assert "B: Y (3); inappropriate: Y\n" in risus("card", "A: X (3)", "B: Y (3)", "--inappropriate", "Y").out


def test_npcs_alone_get_a_card_against_unknown_characters():
    text = one_line(risus("card", "Ogre: Bully (6)", "--level", "Novice", "--temperament", "vicious"))
    assert text.startswith("Tactics for Ogre (vicious novice) against an unknown character Ogre: Bully (6) When")
    assert "(likely " in text
    assert text.endswith("Both figures are estimated.")


@pytest.mark.slow
def test_a_side_gets_a_card_against_a_party_past_the_solvers_reach():
    text = one_line(risus("card", "--scenario", "boss-and-horde", "--teams", "Monsters=may"))
    assert "At the start, and after a disband" in text
    assert "Wyrm. When you attack" in text
    assert text.endswith("Both figures are estimated.")


def test_names_stay_text_in_a_cards_file(tmp_path):
    risus("card", "A: X (3)", "B: Fish & {} <3 Chips (3), Y (2)", "--out", tmp_path / "card.HTML")
    page = (tmp_path / "card.HTML").read_text(encoding="utf-8")
    assert "Fish &amp; {} &lt;3 Chips" in page
    assert "<3" not in page


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--level", "godlike"], "novice"),
        (["--temperament", "sleepy"], "reckless"),
        (["--party", 11], "--party"),
        (["--out", "card.pdf"], ".html"),
        (["--by-the-book"], "never has a choice"),
    ],
)
def test_a_bad_order_gets_its_cause(flags, cause):
    ran = risus("card", "--scenario", "catman", *flags)
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err
