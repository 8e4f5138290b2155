"""What a team's choices cost and gain, which their labels alone do not say."""

from risus_gym.base.phrases import count
from risus_gym.game.changes import changes, chooser, hits_to_land
from risus_gym.game.fight import Option, Position
from risus_gym.game.moves import Move, move_of
from risus_gym.game.wording import Status


def effect_of(position: Position, option: Option) -> str | None:
    """A sentence or two for a team's choice, and None for any other."""
    move = move_of(option)
    own = [fighter for fighter in position.fighters if fighter.side == position.side]
    standing = sum(fighter.standing for fighter in own)
    match move.action:
        case "team_up":
            return "They act once a round, as one, and roll the leader's dice, plus the others' sixes."
        case "fight_apart":
            return f"Each of the {standing} has a turn every round, and can be attacked alone."
        case "contribute":
            dice = chooser(position).cliches[move.cliche].dice
            return f"Brings {count(dice, 'die', 'dice')}. The highest rated member leads; the others add only sixes."
        case "lead":
            return f"Only {own[move.subject].name} may pump or spend Lucky Shots. Losing the leader ends the team."
        case "stay_together":
            return "Costs nothing."
        case "assign" | "volunteer" | "disband" | "drop_out":
            told = [_price(position, move, own), *changes(position, option.after)]
            if (spilt := hits_to_land(option.after)) and option.after.side == position.side:
                told.append(f"The others still have {count(spilt, 'hit')} to take.")
            return " ".join(told)
    return None


def _price(position: Position, move: Move, own: list[Status]) -> str:
    member = own[move.subject]
    if move.action == "disband":
        return "Costs every member a die."
    if move.action == "drop_out":
        return (
            "Losing the leader costs the others a die." if member.team_role == "leader" else "Costs the others nothing."
        )
    hits = hits_to_land(position)
    if move.action == "assign":
        return f"Costs {count(min(hits, member.contributed.dice if member.contributed else hits), 'die', 'dice')}."
    when = position.fight.scenario.rules.vengeance
    gain = (
        "The leader's pool is doubled already"
        if any(fighter.doubled for fighter in own)
        else f"Doubles the leader's next {when}"
    )
    if member.contributed and member.contributed.dice < 2 * hits:
        return f"Costs double, which is all that {member.name} has. {gain}."
    return f"Costs double, {2 * hits} dice. {gain}."
