"""The engine's states and choices in the game's words."""

from dataclasses import dataclass, replace

from risus_gym.base.phrases import count, possessive
from risus_gym.rules.choices import PLAIN_ACTIONS, Meaning, meaning_of
from risus_gym.rules.records import (
    ATTACKER,
    BARE_HANDS,
    BLOW,
    BOOST,
    CLICHE,
    CONTRIBUTE,
    DAMAGE,
    DEFENDER,
    EXCHANGE,
    FIRST_ITEM,
    FORM,
    HEAL,
    INITIATIVE,
    LEAD,
    LOSS,
    OVER,
    REGROUP,
    TURN,
    WIN,
    Setup,
    State,
    is_advanced,
)
from risus_gym.rules.setup import fighter_rows
from risus_gym.scenario.fighter import usable_cliches
from risus_gym.scenario.model import Scenario
from risus_gym.sheets.sheet import Cliche

_BARE_HANDS = "bare hands"
_TEAM_CHOICES = {
    "team_up": "team up",
    "fight_apart": "fight apart",
    "lead": "let {} lead",
    "volunteer": "have {} volunteer",
    "assign": "assign the loss to {}",
    "stay_together": "stay together",
    "disband": "disband",
    "drop_out": "have {} drop out",
}


@dataclass(frozen=True)
class Status:
    """How one fighter stands. Health, zone and gear are None or empty in classic combat."""

    name: str  # as the scenario has it
    side: int  # 0 or 1
    standing: bool  # whether it is still in the fight
    cliches: tuple[Cliche, ...]  # the usable ones, at their current dice
    lucky_shots: int  # how many are left
    team_role: str | None  # "leader" or "helper"
    health: int | None  # what is left
    max_health: int | None  # what it has when unhurt
    zone: int | None  # where it stands, from 0 at the aggressor's end
    holding: str | None  # the name of the weapon in its hand
    dodging: bool  # whether it spent its last turn on dodging
    uses_left: tuple[tuple[str, int], ...]  # pairs of the name of a weapon or an item, and its uses
    contributed: Cliche | None = None  # what it brings to its team
    doubled: bool = False  # it leads a team whose next pool is doubled

    @property
    def facts(self) -> list[str]:
        """A phrase for each thing worth saying, apart from the name and the clichés."""
        parts = [count(self.lucky_shots, "Lucky Shot")] if self.lucky_shots else []
        if self.contributed:
            parts.append(f"team {self.team_role} with {self.contributed.name}")
        if self.doubled:
            parts.append("a doubled pool is waiting")
        if self.health is not None:
            held = _BARE_HANDS if self.holding == _BARE_HANDS else f"holding {self.holding}"
            parts += [f"{self.health} of {self.max_health} health", f"zone {self.zone}", held]
        parts += [f"{name} ×{uses}" for name, uses in self.uses_left]
        if self.dodging:
            parts.append("dodging")
        return parts

    @property
    def summary(self) -> str:
        """The clichés and the facts, on one line."""
        return "; ".join([", ".join(map(str, self.cliches)), *self.facts])


class FightNames:
    """The names behind the engine's rows and slots."""

    def __init__(self, scenario: Scenario, setup: Setup) -> None:
        self.setup = setup
        self.sides = scenario.side_names
        rows = fighter_rows(scenario)
        names = scenario.names
        fighters = [scenario.fighters[listed] for listed in rows]
        self.fighters = [names[listed] for listed in rows]
        self.cliches = [usable_cliches(fighter) for fighter in fighters]
        self.gear = [
            {BARE_HANDS: _BARE_HANDS}
            | dict(enumerate((weapon.name for weapon in f.weapons), 1))
            | dict(enumerate((item.name for item in f.items), FIRST_ITEM))
            for f in fighters
        ]

    def member(self, side: int, slot: int) -> str:
        """Return the name of the fighter in a side's slot."""
        return self.fighters[self.setup.rows[side] + slot]

    def unit(self, state: State, row: int) -> str:
        """Return the name of the fighter in a row, or of the team that it fights in."""
        side = self.setup.sheets[row].side
        return f"{possessive(self.fighters[state.leader[side]])} team" if state.teamed[side] else self.fighters[row]

    def decider(self, state: State) -> str:
        """Whose choice it is: a fighter's, a team's, or a whole side's."""
        if state.phase in (TURN, CLICHE, BOOST, CONTRIBUTE):
            return self.unit(state, state.who[state.role])
        return self.sides[state.side]

    def prompt(self, state: State) -> str:
        """Say in a few words what is happening in a state."""
        phase = state.phase
        side = self.sides[state.side]
        role = state.role
        actor, concerned = self.unit(state, state.who[ATTACKER]), self.unit(state, state.who[role])
        if phase in (CLICHE, BOOST):
            return f"{concerned} {'attacks' if role == ATTACKER else 'defends against ' + actor}"
        if phase == OVER:
            winner = {WIN: self.sides[0], LOSS: self.sides[1]}.get(state.result)
            return f"Victory for {winner}" if winner else "Both sides fall together"
        return {
            TURN: f"{actor} attacks" if state.teamed[state.side] else f"{possessive(actor)} turn",
            FORM: f"{side}: team up or fight apart",
            CONTRIBUTE: f"{actor} brings a cliché to the team",
            LEAD: f"{side}: pick a leader",
            BLOW: f"{concerned} takes {count(int(state.hits[role]), 'hit')}",
            REGROUP: f"{side}: stay together or not",
            EXCHANGE: f"{actor} and {self.unit(state, state.who[DEFENDER])} roll",
            DAMAGE: f"Damage to {concerned} is rolled",
            HEAL: f"Healing for {actor} is rolled",
            INITIATIVE: "Initiative is rolled",
        }[phase]


def status(names: FightNames, state: State, row: int) -> Status:
    """Return how the fighter in a row stands."""
    sheet = names.setup.sheets[row]
    fighter = state.fighters[row]
    advanced = is_advanced(names.setup)
    side = sheet.side
    standing = fighter.health > 0
    cliches = tuple(replace(cliche, dice=dice) for cliche, dice in zip(names.cliches[row], fighter.dice, strict=False))
    teamed = standing and bool(state.teamed[side])
    limited = [slot for slot in names.gear[row] if sheet.gear[slot].uses]
    return Status(
        name=names.fighters[row],
        side=side,
        standing=standing,
        cliches=cliches,
        lucky_shots=fighter.lucky,
        team_role=("leader" if state.leader[side] == row else "helper") if teamed else None,
        health=fighter.health if advanced else None,
        max_health=sheet.max_health if advanced else None,
        zone=fighter.zone if advanced else None,
        holding=names.gear[row][fighter.hand] if advanced else None,
        dodging=bool(fighter.dodging),
        uses_left=tuple((names.gear[row][slot], fighter.uses[slot]) for slot in limited),
        contributed=cliches[fighter.contributed] if teamed else None,
        doubled=bool(fighter.doubled),
    )


def boost_words(pump: int, lucky: int) -> str:
    """Return the end of an option's label, such as ", pumping 2 dice". It is empty if there is no boost."""
    spent = []
    if pump:
        spent.append(f"pumping {count(pump, 'die', 'dice')}")
    if lucky:
        spent.append("spending a Lucky Shot")
    return ", " + " and ".join(spent) if spent else ""


def describe(names: FightNames, state: State, choice: int) -> tuple[str, bool, str | None]:
    """An option, from its last choice: its label, whether it goes all-out, and any inappropriate cliché in it."""
    meaning = meaning_of(state.phase, choice)
    row = state.who[state.role if state.phase == BOOST else ATTACKER]
    if state.phase == TURN:
        return _basic_action(names, state, meaning), False, None
    if state.phase not in (BOOST, CONTRIBUTE):
        return _TEAM_CHOICES[meaning.action].format(names.member(state.side, meaning.subject)), False, None
    cliche = meaning.subject if state.phase == CONTRIBUTE else state.cliche[state.role]
    name = names.cliches[row][cliche].name
    inappropriate = name if names.setup.sheets[row].cliches[cliche].inappropriate else None
    if state.phase == CONTRIBUTE:
        return f"bring {name}", False, inappropriate
    all_out = state.role == ATTACKER and bool(state.all_out)
    verb = "defend" if state.role == DEFENDER else "go all-out" if all_out else "attack"
    if state.role == ATTACKER and names.setup.n > 2:
        verb += (" at " if all_out else " ") + names.unit(state, state.who[DEFENDER])
    return f"{verb} with {name}{boost_words(meaning.subject, meaning.extra)}", all_out, inappropriate


def _basic_action(names: FightNames, state: State, meaning: Meaning) -> str:
    row = state.who[ATTACKER]
    if meaning.action in PLAIN_ACTIONS:
        return meaning.action
    if meaning.subject == BARE_HANDS:
        return f"put away {names.gear[row][state.fighters[row].hand]}"
    return f"{meaning.action} {names.gear[row][meaning.subject]}"
