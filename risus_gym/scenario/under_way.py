"""What a scenario says about a fight that has already begun."""

from typing import Annotated

from pydantic import Field

from risus_gym.base.limits import MAX_FIGHTERS, MAX_ROUNDS, MAX_WEAPONS
from risus_gym.scenario.fields import Model, Name, Names, Number
from risus_gym.scenario.rules import BREVET_DICE


class UnderWay(Model):
    """How far the fight has got. No side is asked to team up, unless it is listed in `to_decide`."""

    round: Annotated[int, Field(ge=1, le=MAX_ROUNDS), Number] = Field(
        default=1, description="Which round this is, for a round_limit."
    )
    next: Name | None = Field(
        default=None,
        description="The side whose turn comes next, if the sides alternate. The keys first and order then "
        "describe each whole round. Default: the side that opens a round.",
    )
    to_decide: Names = Field(
        default=(), description="The sides that first choose whether to team up, or to stay together."
    )
    fights_won: Annotated[int, Field(ge=0, lt=MAX_FIGHTERS), Number] = Field(
        default=0, description="The fights of a gauntlet that came before wave 1."
    )


class Now(Model):
    """What is true of a fighter in the fight that is under way, and not in any later one."""

    acted: bool = Field(default=False, description="It has had its turn in this round.")
    doubled: bool = Field(default=False, description="It holds a doubled pool, or its side's next team will.")
    gone: bool = Field(default=False, description="It has left the fight without falling.")
    dodging: bool = Field(default=False, description="It spent that turn on dodging.")
    zone: Annotated[int, Field(ge=0), Number] | None = Field(
        default=None, description="Where it is. Its own key zone says how later fights start. Default: that."
    )
    holding: Annotated[int, Field(ge=0, le=MAX_WEAPONS), Number] | None = Field(
        default=None, description="Which of its weapons, from 1, or 0 for bare hands. Default: the one that is drawn."
    )
    brevet_dice: dict[Name, Annotated[int, Field(ge=0, le=BREVET_DICE), Number]] = Field(
        default={}, description="Those that are left, in clichés that have lost some."
    )
