"""A fight and its positions: the plain, immutable face of the engine.

The functions at the end are how the rest of the project reaches the records behind that face.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.base.records import RecordArray, stack, view
from risus_gym.encoding.decisions import Decisions
from risus_gym.encoding.envelope import envelope_for
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.built_in import player
from risus_gym.game.wording import FightNames, Status, describe, status
from risus_gym.rules.choices import (
    MAX_CHOICES,
    each_of,
    first_of,
    how_many,
    meaning_of,
    offers,
    opens_an_option,
    pump_of,
    spends_lucky_shot,
)
from risus_gym.rules.dice_rule import loaded_rule
from risus_gym.rules.faces import Roller, new_roller, roll
from risus_gym.rules.outcomes import apply_outcome, roll_outcomes
from risus_gym.rules.records import (
    ATTACKER,
    BOOST,
    CONTRIBUTE,
    OVER,
    TALLY_BYTES,
    WIN,
    Setup,
    State,
    is_declaring,
    is_roll,
    state_bytes,
)
from risus_gym.rules.setup import build_setup, fighter_rows
from risus_gym.rules.shelf import SHELF_ADDRESS
from risus_gym.rules.steps import apply_choice, apply_roll, begin, legal
from risus_gym.rules.turns import proceed
from risus_gym.scenario.load import ScenarioLike, load_scenario
from risus_gym.scenario.model import side_labels
from risus_gym.sheets.sheet import Cliche
from risus_gym.tactics.drastic import is_drastic

_MOST_WORK = 1e10  # on the table behind `outcomes`


class Fight:
    """A scenario, ready to play. It takes whatever `load_scenario` does, and keeps that as its `scenario`."""

    def __init__(self, scenario: ScenarioLike) -> None:
        self.scenario = load_scenario(scenario)
        self._setup = build_setup(self.scenario)
        rule = self.scenario.rules.dice_rule
        self._dice_rule = loaded_rule(rule) if rule else None  # so that it goes with a fight that is pickled
        self._names = FightNames(self.scenario, self._setup)
        self._asked: dict[str, Agent] = {}  # by name, so that none solves this fight twice

    @cached_property
    def start(self) -> "Position":
        """The position before anything has been chosen or rolled."""
        state = State()
        begin(self._setup, state)
        return position_at(self, state)


@dataclass(frozen=True, eq=False)
class Option:
    """One whole thing that a side can do, such as an attack with its cliché, target and pump."""

    label: str  # it, in words
    after: "Position" = field(repr=False)  # the position that it leads to
    all_out: bool  # whether it is an all-out attack
    inappropriate: str | None  # the inappropriate cliché that it uses, which takes a good description
    _choices: tuple[int, ...] = field(repr=False)
    _before: "Position" = field(repr=False)
    _last: State = field(repr=False)  # in which the last of those choices is made

    @property
    def action(self) -> str:
        """Its kind: "attack", "defend", "dodge", "draw", "team_up", "contribute", "assign" and so on."""
        if is_declaring(self._last):
            return "attack" if self._last.role == ATTACKER else "defend"
        return meaning_of(self._last.phase, self._choices[0]).action

    @property
    def cliche(self) -> Cliche | None:
        """The cliché that it rolls or brings to a team, with the dice that it has now."""
        state = self._last
        if state.phase not in (BOOST, CONTRIBUTE):
            return None
        place = state.cliche[state.role] if state.phase == BOOST else self._choices[0]
        return self._before.fighters[state.who[state.role]].cliches[place]

    @property
    def target(self) -> Status | None:
        """The foe in an exchange, or the member of a team who is to lead, to take a loss or to drop out."""
        state = self._last
        if is_declaring(state):
            return self._before.fighters[state.who[1 - state.role]]
        if self.action not in ("lead", "assign", "volunteer", "drop_out"):
            return None
        slot = meaning_of(state.phase, self._choices[0]).subject
        return self._before.fighters[self._before.fight._setup.rows[state.side] + slot]

    @property
    def pump(self) -> int:
        """The dice that it pumps."""
        return pump_of(self._choices[-1]) if self._last.phase == BOOST else 0

    @property
    def lucky_shot(self) -> bool:
        """Whether it spends a Lucky Shot."""
        return self._last.phase == BOOST and bool(spends_lucky_shot(self._choices[-1]))


@dataclass(frozen=True, eq=False, repr=False)
class Position:
    """A moment in a fight: a side has options, or dice are to be rolled, or it is over.

    Positions are equal if they are the same situation of the same fight, however they were reached.
    """

    fight: Fight  # the one that it belongs to
    _state: State
    _legal: int  # the engine's set of choices
    _via: tuple[State, int] | None = None  # the last real choice since any roll, and where it was made

    @property
    def side(self) -> int | None:
        """The side that has options here: 0 is the side listed first."""
        return self._state.side if self._legal else None

    @property
    def over(self) -> bool:
        """Whether the fight has ended."""
        return self._state.phase == OVER

    @property
    def score(self) -> float | None:
        """Once it is over: 1 if the side listed first won, 0 if it lost, a half if both fell."""
        return self._state.result / WIN if self.over else None

    @cached_property
    def fighters(self) -> tuple[Status, ...]:
        """A `Status` for each fighter, side 0 first."""
        return tuple(status(self.fight._names, self._state, row) for row in range(self.fight._setup.n))

    @property
    def prompt(self) -> str:
        """What is happening, in a few words."""
        return self.fight._names.prompt(self._state)

    @cached_property
    def options(self) -> tuple[Option, ...]:
        """Every whole thing that the side to choose can do. There are none if dice are next."""
        return tuple(each_option(self))

    def roll(self, seed: int | np.random.Generator | None = None) -> "Position":
        """Return the position after rolling the dice that are next: an exchange, damage, healing or initiative.

        The same `seed` gives the same dice. Raises `RisusError` if there is nothing to roll.
        """
        return rolled(self._awaiting_dice(), new_roller(int(np.random.default_rng(seed).integers(2**63))))[0]

    def outcomes(self) -> tuple[tuple[float, "Position"], ...]:
        """Return each position that the next roll can lead to, after its chance.

        Raises `RisusError` if there is nothing to roll, and `TooLargeError` if there are too many to list.
        """
        setup = self._awaiting_dice().fight._setup
        found = dict[Position, float]()
        for outcome in roll_outcomes(setup, self._state, _MOST_WORK):
            state = self._state.copy()
            apply_outcome(setup, state, outcome)
            position = position_at(self.fight, state)
            found[position] = found.get(position, 0.0) + outcome.chance
        return tuple((chance, position) for position, chance in found.items())

    def ask(self, agent: str | Agent, seed: int | np.random.Generator | None = None) -> Option:
        """Return the option that an agent, or the built-in one of that name, takes here.

        `seed` is for an agent that plays at random. Raises `RisusError` if nobody has a choice.
        """
        if not self._legal:
            raise RisusError(f"Nobody has a choice here. {self.prompt}.")
        if isinstance(agent, str):
            agent = self.fight._asked.get(agent) or self.fight._asked.setdefault(agent, player(agent))
        asked = player(agent)
        rng = np.random.default_rng(seed)
        return option_by(self, lambda at: int(choices_of(asked, fight_batch(self.fight, stack([at._state]), rng))[0]))

    def _awaiting_dice(self) -> "Position":
        if not is_roll(self._state):
            raise RisusError(f"There is nothing to roll. {self.prompt}.")
        return self

    @cached_property
    def _situation(self) -> bytes:
        return bytes(self._state)[TALLY_BYTES : state_bytes(self.fight._setup)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position) or self._situation != other._situation:
            return False
        return self.fight is other.fight or self.fight.scenario == other.fight.scenario

    def __hash__(self) -> int:
        return hash(self._situation)

    def __repr__(self) -> str:
        return f"<Position: {self.prompt}>"


@dataclass(frozen=True, eq=False, repr=False)
class Batch(Decisions):
    """Decisions to make, one to a row. Each is seen from the side that makes it.

    Attributes:
        observation, mask: a row for each decision, as in the environment that the fight belongs in.
        feature_names, action_names: what their columns mean.
        rng: a seeded NumPy generator. Draw from this, so that a seed reproduces a run.
    """

    _fight: Callable[[int], Fight]  # by place in `setups`

    def position(self, row: int) -> Position:
        """One decision in readable form. Much slower than the arrays."""
        return position_at(self._fight(int(self.which[row])), view(State, self.states[[row]]))


def fight_at(decisions: Decisions, place: int) -> Fight:
    """Return the fight behind one of the setups of a `Batch`."""
    if not isinstance(decisions, Batch):
        raise TypeError("These decisions have no fights, and so no names.")
    return decisions._fight(place)


def fight_batch(fight: Fight, states: RecordArray, rng: np.random.Generator) -> Batch:
    """Decisions from one fight, in the envelope of the environment that it belongs in."""
    setups = stack([fight._setup])
    which = np.zeros(len(states), np.int64)
    return Batch(rng, envelope_for(fight._setup), setups, which, states, lambda _: fight)


def setup_of(fight: Fight) -> Setup:
    """Return a fight's own engine record, which must not be changed."""
    return fight._setup


def relisted_fight(fight: Fight, rows: Sequence[int], setup: Setup) -> Fight:
    """Return a fight with its rows in another order, given the setup that has them so. It validates nothing again."""
    scenario = fight.scenario
    names, sides, labels = scenario.names, scenario.sides, side_labels(scenario)
    place_of = fighter_rows(scenario)
    places = [place_of[row] for row in rows]
    fighters = [scenario.fighters[i].model_copy(update={"name": names[i], "side": labels[sides[i]]}) for i in places]
    relisted = copy.copy(fight)
    vars(relisted).pop("start", None)
    relisted.scenario = scenario.model_copy(update={"fighters": tuple(fighters)})
    relisted._setup = setup
    relisted._names = FightNames(relisted.scenario, setup)
    return relisted


def names_of(fight: Fight) -> FightNames:
    """Return the names behind a fight's rows and slots."""
    return fight._names


def state_of(position: Position) -> State:
    """Return a position's own engine record. To change it, take a `copy`."""
    return position._state


def last_choice(position: Position) -> tuple[State, int] | None:
    """The last choice that had an alternative, and the state that it was made in, unless dice were rolled since."""
    return position._via


def made_of(option: Option) -> tuple[Position, tuple[int, ...]]:
    """Where an option was taken, and the engine's choices that it consists of."""
    return option._before, option._choices


def is_drastic_option(option: Option) -> bool:
    """Whether an option is to drop out, to disband, or to change to a weapon that is no better."""
    return is_drastic(option._before.fight._setup, option._before._state, option._choices[0])


def position_at(fight: Fight, state: State, via: tuple[State, int] | None = None) -> Position:
    """Return the position at a state, after any passing phase. It takes the state over. `via` is its `last_choice`."""
    proceed(fight._setup, state)
    return Position(fight, state, legal(fight._setup, state), via)


def choices_at(position: Position) -> list[int]:
    """Return the engine's choices that are legal in a position."""
    return each_of(position._legal)


def is_forced(position: Position) -> bool:
    """Whether a position has exactly one legal choice."""
    return how_many(position._legal) == 1


def chosen(position: Position, choice: int) -> Position:
    """Return the position after one of the engine's choices. Raises `RisusError` if it is not legal."""
    if not offers(position._legal, choice):
        raise RisusError(f"That choice is not open here: {position.prompt}.")
    state = position._state.copy()
    apply_choice(position.fight._setup, state, choice)
    return position_at(position.fight, state, position._via if is_forced(position) else (position._state, choice))


def settled(position: Position) -> Position:
    """Return the position after any choices that have no alternative."""
    while is_forced(position):
        position = chosen(position, first_of(position._legal))
    return position


def rolled(position: Position, roller: Roller) -> tuple[Position, tuple[int, int]]:
    """Roll the dice that are next, and return the new position and the roll's two numbers. The faces stay in the
    roller.
    """
    setup = position.fight._setup
    state = position._state.copy()
    roller.throw.shelf = SHELF_ADDRESS  # it may have been unpickled from another process
    result = roll(setup, state, roller)
    apply_roll(setup, state, *result)
    return position_at(position.fight, state), result


def _completed(before: Position, last: Position, choices: tuple[int, ...]) -> Option:
    label, all_out, inappropriate = describe(before.fight._names, last._state, choices[-1])
    return Option(label, chosen(last, choices[-1]), all_out, inappropriate, choices, before, last._state)


def each_option(position: Position) -> Iterator[Option]:
    """Yield a position's options one at a time, since there may be thousands."""

    def following(at: Position, made: tuple[int, ...]) -> Iterator[Option]:
        for choice in choices_at(at):
            if opens_an_option(at._state.phase, choice):
                yield from following(chosen(at, choice), (*made, choice))
            else:
                yield _completed(position, at, (*made, choice))

    return following(position, ())


def option_by(position: Position, choose: Callable[[Position], int], ask_if_forced: bool = False) -> Option:
    """Return the option that results from asking `choose` for each of the engine's choices in turn.

    A forced choice is asked about only if `ask_if_forced`. Raises `RisusError` if an answer is not legal.
    """
    at = position
    made = []
    while True:
        made.append(choose(at) if ask_if_forced or not is_forced(at) else first_of(at._legal))
        if not offers(at._legal, made[-1]):
            raise RisusError(f"That choice is not open here: {position.prompt}.")
        if not opens_an_option(at._state.phase, made[-1]):
            return _completed(position, at, tuple(made))
        at = chosen(at, made[-1])


def option_from(position: Position, choices: Sequence[int]) -> Option:
    """The option that `made_of` gave these choices for."""
    waiting = iter(choices)
    return option_by(position, lambda _: next(waiting, MAX_CHOICES), ask_if_forced=True)
