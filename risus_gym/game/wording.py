"""The engine's states and choices in the game's words."""

from dataclasses import dataclass
from typing import NamedTuple

from risus_gym.base.phrases import count
from risus_gym.rules import records as r
from risus_gym.rules.records import Setup, State
from risus_gym.rules.setup import cliche_rows, fighter_rows
from risus_gym.scenario.model import Scenario
from risus_gym.sheets.sheet import Cliche


class Step(NamedTuple):
    state: State
    choice: int


@dataclass(frozen=True)
class Status:
    """How one fighter stands. Health, zone and gear are None or empty in classic combat."""

    name: str
    side: int
    standing: bool
    cliches: tuple[Cliche, ...]  # the usable ones, at their current dice
    lucky_shots: int
    team_role: str | None  # "leader" or "helper"
    health: int | None
    max_health: int | None
    zone: int | None
    holding: str | None
    dodging: bool
    uses_left: tuple[tuple[str, int], ...]

    @property
    def summary(self) -> str:
        """All of it on one line."""
        parts = [", ".join(map(str, self.cliches))]
        parts += [count(self.lucky_shots, "Lucky Shot")] if self.lucky_shots else []
        parts += [f"team {self.team_role}"] if self.team_role else []
        if self.health is not None:
            parts += [f"{self.health} of {self.max_health} health", f"zone {self.zone}", str(self.holding)]
        parts += [f"{name} ×{uses}" for name, uses in self.uses_left] + ["dodging"] * self.dodging
        return "; ".join(parts)


class Cast:
    """The names behind the engine's rows and slots."""

    def __init__(self, scenario: Scenario, setup: Setup) -> None:
        self.setup, self.sides = setup, scenario.side_names
        rows, names = fighter_rows(scenario), scenario.names
        fighters = [scenario.fighters[listed] for listed in rows]
        self.names = [names[listed] for listed in rows]
        self.cliches = [[f.sheet.cliches[i] for i in cliche_rows(f)] for f in fighters]
        self.gear = [
            {0: "bare hands"}
            | dict(enumerate((weapon.name for weapon in f.weapons), 1))
            | dict(enumerate((item.name for item in f.items), r.FIRST_ITEM))
            for f in fighters
        ]

    def member(self, side: int, slot: int) -> str:
        return self.names[int(self.setup["rows"][side]) + slot]

    def unit(self, state: State, row: int) -> str:
        """A fighter, or the team that it fights in."""
        side = self.setup["fighters"][row]["side"]
        return f"{self.names[state['leader'][side]]}'s team" if state["teamed"][side] else self.names[row]

    def decider(self, state: State) -> str:
        """Whose choice it is: a fighter's, a team's, or a whole side's."""
        if state["phase"] <= r.BOOST or state["phase"] == r.CONTRIBUTE:
            return self.unit(state, state["who"][state["role"]])
        return self.sides[int(state["side"])]

    def prompt(self, state: State) -> str:
        phase, side, role = int(state["phase"]), self.sides[state["side"]], int(state["role"])
        actor, concerned = self.unit(state, state["who"][r.ATTACKER]), self.unit(state, state["who"][role])
        if phase in (r.CLICHE, r.BOOST):
            return f"{concerned} {'attacks' if role == r.ATTACKER else 'defends against ' + actor}"
        if phase == r.OVER:
            winner = {r.WIN: self.sides[0], r.LOSS: self.sides[1]}.get(int(state["result"]))
            return f"Victory for {winner}" if winner else "Both sides fall together"
        return {
            r.TURN: f"{actor}'s turn",
            r.FORM: f"{side}: team up or fight apart",
            r.CONTRIBUTE: f"{actor} brings a cliché to the team",
            r.LEAD: f"{side}: pick a leader",
            r.BLOW: f"{concerned} takes {count(int(state['hits'][role]), 'hit')}",
            r.REGROUP: f"{side}: stay together or not",
            r.EXCHANGE: f"{actor} and {self.unit(state, state['who'][r.DEFENDER])} roll",
            r.DAMAGE: f"Damage to {concerned} is rolled",
            r.HEAL: f"Healing for {actor} is rolled",
            r.INITIATIVE: "Initiative is rolled",
        }[phase]


def status(cast: Cast, state: State, row: int) -> Status:
    sheet, fighter = cast.setup["fighters"][row], state["fighters"][row]
    advanced, side, standing = bool(cast.setup["advanced"]), int(sheet["side"]), bool(fighter["health"])
    dice = fighter["dice"].tolist()
    limited = [slot for slot in cast.gear[row] if sheet["gear"][slot]["uses"]]
    return Status(
        name=cast.names[row],
        side=side,
        standing=standing,
        cliches=tuple(Cliche(c.name, d, c.sides, c.double_pump) for c, d in zip(cast.cliches[row], dice, strict=False)),
        lucky_shots=int(fighter["lucky"]),
        team_role=("leader" if state["leader"][side] == row else "helper")
        if standing and state["teamed"][side]
        else None,
        health=int(fighter["health"]) if advanced else None,
        max_health=int(sheet["max_health"]) if advanced else None,
        zone=int(fighter["zone"]) if advanced else None,
        holding=cast.gear[row][fighter["hand"]] if advanced else None,
        dodging=bool(fighter["dodging"]),
        uses_left=tuple((cast.gear[row][slot], int(fighter["uses"][slot])) for slot in limited),
    )


def boosts(pump: int, lucky: int) -> str:
    spent = [f"pumping {count(pump, 'die', 'dice')}"] * bool(pump) + ["spending a Lucky Shot"] * bool(lucky)
    return ", " + " and ".join(spent) if spent else ""


def describe(cast: Cast, last: Step) -> tuple[str, bool, str | None]:
    """An option, from its last step: its label, whether it goes all-out, and any inappropriate cliché in it."""
    state, choice = last
    phase, side, role = int(state["phase"]), int(state["side"]), int(state["role"])
    row = int(state["who"][role if phase == r.BOOST else r.ATTACKER])
    if phase not in (r.BOOST, r.CONTRIBUTE):
        return (
            _basic_action(cast, row, last) if phase == r.TURN else _team_choice(cast, side, last),
            False,
            None,
        )
    cliche = choice if phase == r.CONTRIBUTE else int(state["cliche"][role])
    name = cast.cliches[row][cliche].name
    odd = name if cast.setup["fighters"][row]["cliches"][cliche]["inappropriate"] else None
    if phase == r.CONTRIBUTE:
        return f"bring {name}", False, odd
    all_out = role == r.ATTACKER and bool(state["all_out"])
    verb = "defend" if role == r.DEFENDER else "go all-out" if all_out else "attack"
    if role == r.ATTACKER and cast.setup["n"] > 2:
        verb += (" at " if all_out else " ") + cast.unit(state, state["who"][r.DEFENDER])
    return f"{verb} with {name}{boosts(choice >> 1, choice & 1)}", all_out, odd


def _basic_action(cast: Cast, row: int, last: Step) -> str:
    if last.choice == r.DRAW:
        return f"put away {cast.gear[row][last.state['fighters'][row]['hand']]}"
    if last.choice < r.ADVANCE:
        return f"{'draw' if last.choice < r.USE else 'use'} {cast.gear[row][last.choice - r.DRAW]}"
    return {r.ADVANCE: "advance", r.RETREAT: "retreat", r.DODGE: "dodge", r.WAIT: "wait"}[last.choice]


def _team_choice(cast: Cast, side: int, last: Step) -> str:
    phase, choice = int(last.state["phase"]), last.choice
    if phase == r.FORM:
        return "team up" if choice == r.TEAM_UP else "fight apart"
    if phase == r.LEAD:
        return f"let {cast.member(side, choice)} lead"
    if phase == r.BLOW:
        name = cast.member(side, choice >> 1)
        return f"have {name} volunteer" if choice & 1 else f"assign the loss to {name}"
    if choice >= r.DROP_OUT:
        return f"have {cast.member(side, choice - r.DROP_OUT)} drop out"
    return "stay together" if choice == r.STAY else "disband"
