"""What makes one option better than another.

A cause that speaks of a roll is given only if that roll's figures bear it out. One for a choice that rolls nothing says
what the choice buys. `why` takes the first sentence that is short enough, so a long one may be followed by a shorter.
"""

from collections.abc import Iterator
from typing import NamedTuple

from risus_gym.analysis.next_exchange import NextExchange
from risus_gym.base.phrases import count, percent, possessive
from risus_gym.game.changes import chooser
from risus_gym.game.fight import Option, Position, setup_of, state_of
from risus_gym.game.moves import Move, move_of
from risus_gym.rules.records import ATTACKER
from risus_gym.scenario.model import allows_all_out

_LIKELY = 0.6  # a roll that is won or lost this often can be counted on
_AT_RISK = 0.3  # a roll that costs so many dice on average may well cost some
_NOTABLE = 0.05  # the least change, in a chance or in a mean number of dice, that is worth a mention


class Rated(NamedTuple):
    """An option, and the exchange that it leads to if one is next."""

    option: Option
    ahead: NextExchange | None

    @property
    def move(self) -> Move:
        """What the option means."""
        return move_of(self.option)


def causes(position: Position, best: Rated, rival: Rated) -> Iterator[str]:
    """Yield the causes that fit, the most telling first."""
    both_roll = best.move.action == rival.move.action and best.move.action in ("attack", "defend")
    if not both_roll:
        yield from _of_teamwork(position, best, rival)
        yield from _of_actions(position, best, rival)
    if not (best.ahead and rival.ahead):
        return
    if both_roll and best.move.all_out != rival.move.all_out:
        if position.fight.scenario.rules.dice_rule or position.fight.scenario.rules.crits != "none":
            yield from _of_the_figures(best, best.ahead, rival.ahead)
        elif best.move.all_out:
            yield from _for_all_out(best.ahead, rival.ahead)
        else:
            yield from _for_holding_back(best, best.ahead, rival.ahead)
    elif both_roll:
        yield from _of_the_pool(position, best, best.ahead, rival, rival.ahead)
    if best.ahead.edge > rival.ahead.edge + _NOTABLE:
        better = f"The next roll is a better trade: it {_trade(best.ahead)}"
        yield f"{better}. The other way it {_trade(rival.ahead)}."
        yield f"{better}."
    if best.ahead.fatal <= rival.ahead.fatal - _NOTABLE:
        risks = f"{percent(best.ahead.fatal)} of the time, and the other way {percent(rival.ahead.fatal)}"
        yield f"It is the safer way: the next roll loses the fight {risks}."
    if best.ahead.dealt >= rival.ahead.dealt + _NOTABLE:
        yield f"This move hits harder, which is worth its price: the next roll {_trade(best.ahead)}."


def _trade(ahead: NextExchange) -> str:
    if ahead.advanced:
        return f"lands about {ahead.dealt:.1f} hits for the {ahead.taken:.1f} that you take"
    return f"costs the foe about {ahead.dealt:.1f} dice and you {ahead.taken:.1f}"


def _of_the_figures(best: Rated, ahead: NextExchange, other: NextExchange) -> Iterator[str]:
    """For rules under which the usual reasons for and against all-out may not hold."""
    ways = ("All-out", "An ordinary roll") if best.move.all_out else ("An ordinary roll", "All-out")
    yield f"{ways[0]} {_trade(ahead)}. {ways[1]} {_trade(other)}."


def _for_all_out(all_out: NextExchange, ordinary: NextExchange) -> Iterator[str]:
    foe = ordinary.other
    if ordinary.wins <= 1 - _LIKELY:
        worn = f"In ordinary rolls, {possessive(foe.name)} {count(foe.dice, 'die wears', 'dice wear')} you down."
        if all_out.own.dice < all_out.other.dice:
            yield f"{worn} All-out, matching dice hurt the bigger pool, so this roll {_trade(all_out)}."
        yield f"{worn} All-out, the dice are compared one by one, and this roll {_trade(all_out)}."
    if (finishes := all_out.finishes) >= ordinary.finishes + _NOTABLE:
        yield f"All-out lands several hits at once, so this roll wins the fight {percent(finishes)} of the time."
    yield f"An ordinary roll lands one hit at a time. All-out is quicker: this roll {_trade(all_out)}."


def _for_holding_back(best: Rated, ordinary: NextExchange, all_out: NextExchange) -> Iterator[str]:
    if best.option.inappropriate and ordinary.dealt > 2 * ordinary.wins:
        triple = f"{best.option.inappropriate} is inappropriate, so it hits triple in an ordinary roll"
        yield f"{triple}, and it wins {percent(ordinary.wins)} of them."
    if ordinary.wins >= _LIKELY:
        safe = f"You win {percent(ordinary.wins)} of ordinary rolls, so time is on your side."
        cost = f"about {all_out.taken:.1f} {all_out.unit[1]}"
        if all_out.own.dice > all_out.other.dice:
            yield f"{safe} All-out, matching dice hurt the bigger pool, which is yours, and would cost you {cost}."
        yield f"{safe} All-out would cost you {cost} in this roll alone."
    if all_out.fatal >= ordinary.fatal + _NOTABLE:
        yield f"All-out is too great a gamble: it loses the fight with this roll {percent(all_out.fatal)} of the time."
    if all_out.taken > ordinary.taken:
        yield f"Holding back risks less in this roll. All-out {_trade(all_out)}."


def _of_the_pool(
    position: Position, best: Rated, ahead: NextExchange, rival: Rated, rivals: NextExchange
) -> Iterator[str]:
    """Between two ways to roll, both all-out or both not."""
    move, other = best.move, rival.move
    cliches = chooser(position).cliches
    name, other_name = cliches[move.cliche].name, cliches[other.cliche].name
    is_all_out = move.all_out or state_of(position).all_out
    wins_more = ahead.wins >= rivals.wins + _NOTABLE
    hits_harder = ahead.dealt >= rivals.dealt + _NOTABLE
    if move.subject != other.subject and ahead.other.dice > rivals.other.dice:
        yield f"{ahead.other.name} is the greater threat, with {ahead.other.dice} dice, so weaken that foe first."
    elif move.subject != other.subject and ahead.other.dice < rivals.other.dice:
        yield f"{ahead.other.name} is the weaker foe, and every foe who falls is one attack fewer in each round."
    elif move.cliche != other.cliche and best.option.inappropriate and not is_all_out and hits_harder:
        yield f"{name} is inappropriate, so it hits triple, and it wins this roll {percent(ahead.wins)} of the time."
    elif ahead.own.dice > rivals.own.dice and wins_more:
        more = f"With {ahead.own.dice} you win this one {percent(ahead.wins)} of the time"
        yield f"More dice win more rolls. {more}, and with {rivals.own.dice} only {percent(rivals.wins)}."
    elif move.cliche != other.cliche and ahead.own.dice < rivals.own.dice:
        if is_all_out and ahead.taken < rivals.taken:
            yield f"All-out, a small pool has few dice to lose. With {name}, this roll {_trade(ahead)}."
        if ahead.taken >= _AT_RISK:
            yield f"This roll may well cost you dice, so spend those of {name} and keep {other_name} for later."
    elif (move.pump, move.lucky_shot) != (other.pump, other.lucky_shot) and ahead.own.dice < rivals.own.dice:
        if rivals.wins >= ahead.wins + _NOTABLE:
            gain = f"from {percent(ahead.wins)} to {percent(rivals.wins)}"
            yield f"Extra dice would take your chance in this roll {gain}, but they are worth more later."
        else:
            yield "Extra dice would add little or nothing to this roll, so keep them for later."
    elif move.cliche != other.cliche and abs(ahead.edge - rivals.edge) < _NOTABLE and ahead.own == rivals.own:
        yield f"Either rolls the same dice, so risk those of {name} and keep {other_name}, which is worth more later."


def _of_teamwork(position: Position, best: Rated, rival: Rated) -> Iterator[str]:
    own = [fighter for fighter in position.fighters if fighter.side == position.side]
    standing = sum(fighter.standing for fighter in own)
    match best.move.action, rival.move.action:
        case "team_up", _:
            yield (
                "Apart, the foe can pick you off one by one. A team adds its helpers' sixes to every roll, "
                "and chooses who takes each loss."
            )
        case "fight_apart", _:
            turns = f"Apart, you have {standing} attacks in each round, where a team has one."
            is_outnumbered = best.ahead and best.ahead.own.dice < best.ahead.other.dice
            if is_outnumbered and allows_all_out(position.fight.scenario):
                yield f"{turns} All-out, even a small pool can hurt a big one."
            yield turns
        case "volunteer", "assign":
            yield "A volunteer pays double, but the leader then rolls twice the dice, which is worth more here."
        case "assign", "volunteer":
            yield "A volunteer would pay double, and a doubled pool is not worth that price here."
        case "assign" | "volunteer", _:
            member = own[best.move.subject]
            if member.team_role == "helper" and own[rival.move.subject].team_role == "leader":
                yield "A helper's die counts only when it shows a 6, while every die of the leader's counts."
            if best.option.after.fighters[position.fighters.index(member)].standing:
                yield f"{member.name} can spare the dice, and stays standing."
        case "contribute", _:
            cliches = chooser(position).cliches
            brought, other = cliches[best.move.cliche], cliches[rival.move.cliche]
            if brought.dice > other.dice:
                yield f"{brought.name} brings more dice, both to roll and to take losses with."
            elif brought.dice < other.dice:
                yield f"Only the cliché that is brought takes losses, so this keeps {other.name} whole for later."
        case "stay_together", "disband":
            yield "Staying together costs nothing, while disbanding costs every member a die."
        case "stay_together", "drop_out":
            yield "Staying together costs nothing, and every member can still roll and take losses."
        case "disband", _:
            yield "Apart, each of you has a turn and may use any cliché, which is worth the die that it costs."


def _of_actions(position: Position, best: Rated, rival: Rated) -> Iterator[str]:
    """In advanced combat, between a turn spent in one way and in another."""
    me = chooser(position)
    row = state_of(position).who[ATTACKER]
    gear = setup_of(position.fight).sheets[row].gear
    held = gear[state_of(position).fighters[row].hand]
    match best.move.action, rival.move.action:
        case "draw", _ if gear[best.move.subject].mean > held.mean:
            gain = f"from about {held.mean:.1f} damage to {gear[best.move.subject].mean:.1f}"
            yield f"That takes each of your hits {gain}, which is worth a turn."
        case "draw", _ if gear[best.move.subject].reach > held.reach:
            yield "That weapon reaches further than what you hold, which is worth a turn."
        case "use", _:
            yield f"At {me.health} of {me.max_health} health, staying on your feet matters more than one more turn."
        case "advance", _:
            yield "You have to get closer to make your weapon count."
        case "retreat", _:
            yield "Distance is on your side: the foe has to spend turns to close it."
        case "dodge", _:
            yield "Dodging adds two dice to your defence, and just now not being hit matters more than hitting."
        case "wait", "attack" if rival.ahead and rival.ahead.taken >= _NOTABLE:
            yield f"An attacker can be hurt too, and attacking now {_trade(rival.ahead)}. Let the foe come to you."
        case "attack", "draw" | "use" | "advance" | "retreat" | "dodge" | "wait" if best.ahead:
            yield f"To {rival.option.label} would give up an attack that {_trade(best.ahead)}."
