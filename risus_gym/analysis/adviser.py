"""Working out advice, exactly if the fight can be solved and by the judge if it can't."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any

from risus_gym.analysis.assumptions import assumptions
from risus_gym.analysis.estimate import Estimate
from risus_gym.analysis.line_ups import LineUp, steps_of
from risus_gym.analysis.report import Advice, Outlook
from risus_gym.analysis.sentences import headline
from risus_gym.analysis.solution import Solution, UngradableError, with_sense
from risus_gym.analysis.why import why_of
from risus_gym.base.errors import RisusError, TooLargeError, at
from risus_gym.base.names import find
from risus_gym.base.phrases import listed
from risus_gym.game.fight import (
    Fight,
    Option,
    Position,
    choices_at,
    chosen,
    names_of,
    settled,
    setup_of,
    state_of,
)
from risus_gym.game.judged import DEFAULT_BUDGET, Judged, checked_budget
from risus_gym.game.narration import enter_order
from risus_gym.game.players import Optimal, Scripted
from risus_gym.game.strategies import Who, agent_of
from risus_gym.rules.chances import wave_orders, wave_rows
from risus_gym.rules.choices import FIGHT_APART, attacking, boosting, naming
from risus_gym.rules.dice_rule import under
from risus_gym.rules.outcomes import MAX_INITIATIVE_FIGHTERS
from risus_gym.rules.records import ATTACKER, CONTRIBUTE, FORM, INITIATIVE, LEAD
from risus_gym.scenario.load import ScenarioLike, load_scenario
from risus_gym.scenario.model import Scenario, allows_all_out, by_the_book, how_far, stands
from risus_gym.scenario.references import find_cliches
from risus_gym.solver.graph import MAX_STATES, Graph, check_budget, worth_trying
from risus_gym.solver.play import Odds
from risus_gym.solver.size import rough_size
from risus_gym.tactics.styles import STYLES, UNSCRIPTED

_SLOW_STATES = 1_500_000
_FEW_GAMES = 30


@dataclass(frozen=True)
class Attack:
    """An attack that the side listed first has just heard. Build it as `Attack(cliche, all_out=True)`."""

    cliche: str  # the foe's; "Fighter: Cliché" if more than one foe has it
    _: KW_ONLY
    all_out: bool = False  # whether it is all-out
    pump: int = 0  # the dice that it is pumped by
    lucky_shot: bool = False  # whether it spends a Lucky Shot
    target: str | None = None  # whom it is on, if more than one fighter could be meant


class Adviser:
    """Gives the odds and the best options in any position of one fight.

    The arguments are those of `advise`. `on_slow_solve` is told roughly how many states a long wait is for.
    """

    def __init__(
        self,
        fight: Fight,
        against: Who = "optimal",
        max_states: int = MAX_STATES,
        budget: int = DEFAULT_BUDGET,
        on_slow_solve: Callable[[float], None] | None = None,
    ) -> None:
        if (
            on_slow_solve
            and (size := rough_size(setup_of(fight))) > _SLOW_STATES
            and worth_trying(setup_of(fight), max_states)
        ):
            on_slow_solve(size)
        self.fight = fight
        self._foe = agent_of(against)
        self._limits = (max_states, budget)
        best_play = isinstance(self._foe, Optimal)
        self._style = None if best_play else "the agent given"
        if isinstance(self._foe, Scripted):
            self._style = STYLES[self._foe.style]
        self.valuation: Solution | Estimate
        try:
            solution = Solution(fight, Graph(setup_of(fight), max_states, patient=False), (None, None))
            self.valuation = with_sense(solution if best_play else solution.played_by(None, self._foe))
            self.valuation.score()
        except UngradableError as error:
            raise RisusError(f"No best reply to this foe can be worked out. {error}") from None
        except TooLargeError as error:
            if not isinstance(self._foe, Optimal | Judged | Scripted):
                raise TooLargeError(f"{error} Estimates can be made against best play or a baseline only.") from None
            self.valuation = Estimate(fight, budget, self._foe.style if isinstance(self._foe, Scripted) else UNSCRIPTED)

    @property
    def exact(self) -> bool:
        """Whether the fight was solved, and not estimated."""
        return isinstance(self.valuation, Solution)

    def advice(self, position: Position, compare_without_all_out: bool = False) -> Advice:
        """Advice for the side listed first. The comparison is of the whole fight, from its start."""
        scenario = self.fight.scenario
        if state_of(position).phase == INITIATIVE:
            odds = self.valuation.odds(position)
            outlooks = tuple(self._after_initiative(position, side) for side in range(2))
        else:
            outlooks = (self._outlook(position, "", None),)
            odds = outlooks[0].odds
        calm = self.without_all_out(position) if compare_without_all_out else None
        assumed = list(assumptions(scenario, self._style, self.exact))
        if self._has_stayed_apart(position):
            assumed.append("Nobody has teamed up.")
        return Advice(
            headline=headline(scenario, odds, outlooks, calm if position == self.fight.start else None),
            why=why_of(self.valuation, outlooks),
            odds=odds,
            exact=self.exact,
            outlooks=outlooks,
            without_all_out=calm,
            unit=scenario.rules.unit,
            assumptions=tuple(assumed),
            warnings=(*scenario.warnings, *self._cautions()),
        )

    def without_all_out(self, position: Position) -> Odds | None:
        """Return the odds of the whole fight by the book, or None if nobody may go all-out anyway.

        They take as long again as the rest of the advice, which can therefore be shown first.
        """
        scenario = self.fight.scenario
        if not allows_all_out(scenario):
            return None
        calm = Fight(by_the_book(scenario))
        # An agent may be unable to play other rules than its own; the rest of the advice still stands.
        with suppress(RisusError):
            adviser = Adviser(calm, self._foe, *self._limits)
            return adviser._odds_as_advised(_apart(calm.start) if self._has_stayed_apart(position) else calm.start)
        return None

    def odds(self, position: Position) -> Odds:
        """The one figure for a position. At the start it is the one that `advice` gives."""
        if settled(position) == settled(self.fight.start):
            return self._odds_as_advised(self.fight.start)
        return self.valuation.odds(position)

    def line_up(self, start: Position, best: Option) -> LineUp:
        """If the best option is to team up, return the choices after it: what each member brings, and who leads."""
        if best.action != "team_up":
            return []
        tried = iter(self.valuation.line_up(start) if isinstance(self.valuation, Estimate) else ())
        choices = []
        position = best.after
        while state_of(position).phase in (CONTRIBUTE, LEAD):
            option = next(tried, None) or self.valuation.best(position)
            choices.append((position, option))
            position = option.after
        return choices

    def _odds_as_advised(self, position: Position) -> Odds:
        if isinstance(self.valuation, Estimate):
            return self.valuation.opening_odds(position)
        return self.valuation.odds(position)

    def _cautions(self) -> Iterator[str]:
        if not isinstance(self.valuation, Estimate):
            return
        if self.valuation.left_unfinished:
            yield "There was no time to play this fight to its end, so the odds are a guess, as their range shows."
        elif self.valuation.fewest_games < _FEW_GAMES:
            yield "This fight is so large that there was time for few games, so its ranges are wide."

    def _outlook(self, start: Position, title: str, chance: float | None) -> Outlook:
        position = start
        expected = []
        while position.side == 1:
            option = self.valuation.best(position)
            if state_of(position).phase not in (CONTRIBUTE, LEAD):
                expected.append(f"{names_of(self.fight).decider(state_of(position))} to {option.label}")
            position = option.after
        options = tuple(self.valuation.ranked(position))
        odds = self._odds_as_advised(start)
        decider = names_of(self.fight).decider(state_of(position))
        plan = steps_of(self.line_up(position, options[0][0])) if options else ()
        return Outlook(title, chance, odds, tuple(expected), position.prompt, options, position, decider, plan)

    def _after_initiative(self, position: Position, side: int) -> Outlook:
        """One side's quickest fighter goes first, and the rest follow by their mean rolls."""
        setup = setup_of(self.fight)
        names = names_of(self.fight).fighters
        wave = state_of(position).wave
        sheets = setup.sheets
        rows = wave_rows(setup, wave)
        rows.sort(key=lambda row: -sheets[row].fast_dice * (sheets[row].fast_sides + 1))
        rows.insert(0, rows.pop(next(i for i, row in enumerate(rows) if sheets[row].side == side)))
        order = [names[row] for row in rows]
        chance = None
        if len(rows) <= MAX_INITIATIVE_FIGHTERS:
            chance = sum(p for led, p in wave_orders(setup, wave).items() if sheets[led[0]].side == side)
        title = "Going first" if side == 0 else "Going second"
        if len(rows) > 2:
            title += f", say in the order {', '.join(order)}"
        after = enter_order(position, order).position
        try:
            return self._outlook(after, title, chance)
        except RisusError:  # the dice cannot give this order, so it is no part of what was solved
            given = self.fight.scenario.to_dict() | {"order": order}
            other = Adviser(Fight(given), self._foe, *self._limits)
            return other._outlook(other.fight.start, title, chance)

    def _has_stayed_apart(self, position: Position) -> bool:
        teaming_is_settled = state_of(self.fight.start).phase == FORM and state_of(position).phase != FORM
        return teaming_is_settled and not any(state_of(position).teamed)


def advise(
    scenario: ScenarioLike,
    *,
    against: Who = "optimal",
    heard: Attack | None = None,
    max_states: int = MAX_STATES,
    budget: int = DEFAULT_BUDGET,
    dice_rule: Any = None,
) -> Advice:
    """Return advice for the side listed first.

    Args:
        scenario: the fight, in any form that `load_scenario` takes.
        against: how the foe plays: an agent, or a built-in one's name.
        heard: an attack that the foe has just declared. The advice is then for the defence.
        max_states: a fight with more states than this is estimated, and not solved.
        budget: an estimate's games take a few times so many steps of the rules.
        dice_rule: your own rule: a Python file, or any object with `score`, `hits` or `all_out`.

    Raises:
        RisusError: if the scenario or the attack is not valid, or the foe plays at random without stating its chances.
        TooLargeError: if the fight has to be estimated, and the foe is neither best play nor a baseline.
    """
    check_budget(max_states)
    checked_budget(budget)
    position = opening(under(dice_rule, load_scenario(scenario)), heard)
    return Adviser(position.fight, against, max_states, budget).advice(position, compare_without_all_out=True)


def opening(scenario: Scenario, heard: Attack | None) -> Position:
    """The position to advise on: the start, or the answer to an attack."""
    return Fight(scenario).start if heard is None else _under_attack(scenario, heard)


def _apart(position: Position) -> Position:
    while state_of(position).phase == FORM:
        if FIGHT_APART not in choices_at(position):
            side = names_of(position.fight).sides[state_of(position).side]
            raise RisusError(f"{side} always team up, so give the team as it stands: who leads, and what each brings.")
        position = chosen(position, FIGHT_APART)
    return position


def _under_attack(scenario: Scenario, heard: Attack) -> Position:
    """The position in which the defender answers. A party fights apart, unless its team is formed already."""
    with at("the foe's attack"):
        attacker, cliche = find_cliches(
            scenario, heard.cliche, [i for i, side in enumerate(scenario.sides) if side == 1]
        )[0]
    name = scenario.names[attacker]
    used = scenario.fighters[attacker].cliches[cliche]
    if (wave := scenario.fighters[attacker].wave) > 1:
        raise RisusError(f"{name} cannot attack yet: it is in fight {wave} of the gauntlet.")
    if not stands(scenario, scenario.fighters[attacker]):
        raise RisusError(f"{name} cannot attack: it is out.")
    position = _apart(Fight(scenario if how_far(scenario) else scenario.to_dict() | {"first": name}).start)
    if how_far(scenario) and (position.side != 1 or position.fighters[state_of(position).who[ATTACKER]].name != name):
        raise RisusError(f"{name} cannot attack now, in this fight that is under way. {position.prompt}.")
    names = names_of(position.fight)
    ours = names.fighters[: scenario.sides.count(0)]
    state = state_of(position)
    if state.teamed[1] and (leader := names.fighters[state.leader[1]]) != name:
        raise RisusError(f"{name} is in a team, which attacks with the cliché of its leader, {leader}.")
    if len(ours) > 1 and heard.target is None and not state.teamed[0]:
        raise RisusError(f"Say who is attacked: {listed(ours, 'or')}.")
    row = names.fighters.index(name)
    if used not in names.cliches[row]:
        raise RisusError(f"{name} cannot attack with {used.name}, which is marked unusable.")
    always = (scenario.fighters[attacker].all_out or scenario.rules.all_out) == "always"
    with at("the attack's target"):
        target = find(heard.target or ours[0], ours, "fighter")
    if not position.fighters[target].standing and not state.teamed[0]:
        raise RisusError(f"{ours[target]} cannot be attacked: it is out.")
    if state.teamed[0]:  # a team is attacked as one, through its leader
        target = state.leader[0]
    if state.teamed[1] and used != names.cliches[row][state.fighters[row].contributed]:
        raise RisusError(f"{name} cannot attack with {used.name}, having brought another cliché to the team.")
    steps = [
        (attacking(target), "has nothing in hand that reaches the target"),
        (naming(names.cliches[row].index(used), heard.all_out or always), "may not go all-out under these rules"),
        (boosting(heard.pump, heard.lucky_shot), _why_no_boost(scenario, heard)),
    ]
    for choice, why_not in steps:
        if choice not in choices_at(position):
            raise RisusError(f"{name} {why_not}.")
        position = chosen(position, choice)
    return position


def _why_no_boost(scenario: Scenario, heard: Attack) -> str:
    if heard.pump and not scenario.rules.pumps:
        return "cannot pump unless the rule pumps is true"
    return "cannot pay for that: a pump must leave a die, and a Lucky Shot must be on the sheet"
