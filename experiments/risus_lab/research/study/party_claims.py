"""What the party fights show, in sentences. As in `claims`, every figure and direction is worked out."""

from risus_gym.base.phrases import listed, percent
from risus_lab.research.study.claims import points
from risus_lab.research.study.parties import PartyFight, verdicts
from risus_lab.research.study.scope import Ratings


def side(ratings: Ratings) -> str:
    """Return a side in short: "(4) and (3)", or "(2) x3" for a horde."""
    alike = len(ratings) > 1 and len(set(ratings)) == 1
    return f"({ratings[0]}) x{len(ratings)}" if alike else listed([f"({dice})" for dice in ratings])


def thumb(fights: list[PartyFight]) -> str:
    """Say when a party should go all-out."""
    advice = [f"{'go all-out' if each.go_all_out else 'hold back'} against a {each.kind}" for each in verdicts(fights)]
    return f"A party should {listed(advice)}."


def effect(fights: list[PartyFight]) -> str:
    """Say what allowing all-out does to a party's chances."""
    moves = [
        f"from {percent(each.by_the_book)} to {percent(each.with_all_out)} against a {each.kind}"
        for each in verdicts(fights)
    ]
    return f"Letting both sides go all-out takes a small party's mean chance to win {', and '.join(moves)}."


def price(fights: list[PartyFight]) -> str:
    """Say what a party gives up by always or never going all-out."""
    return " ".join(
        f"Against a {each.kind}, going all-out at every attack gives up {points(each.cost_of_always)} points, and "
        f"never doing so gives up {points(each.cost_of_never)}."
        for each in verdicts(fights)
    )
