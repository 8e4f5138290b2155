"""The fights that the judge learns from: every kind of sheet, party and rule, drawn straight into setups."""

from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from typing import NamedTuple, TypeVar, get_args

import numpy as np

from risus_gym.base.limits import MAX_DICE, MAX_FIGHTERS, MAX_HEALTH, MAX_PER_SIDE
from risus_gym.base.records import columns, stack
from risus_gym.judge.network import Network
from risus_gym.judge.values import SCORE
from risus_gym.rules.options import (
    ADVANCED,
    ALWAYS_ALL_OUT,
    ALWAYS_TEAMS,
    CLASSIC,
    MAY_GO_ALL_OUT,
    MAY_TEAM,
    NEVER_ALL_OUT,
    NEVER_TEAMS,
    SWITCHES,
    RuleCodes,
)
from risus_gym.rules.records import BARE_HANDS, FIRST_ITEM, NOBODY, FighterSetup, Setup, Situations, State
from risus_gym.rules.recovery import lend_brevet_dice
from risus_gym.rules.setup import gear_record
from risus_gym.rules.steps import begin
from risus_gym.rules.turns import proceed
from risus_gym.scenario.dice import UNARMED
from risus_gym.scenario.rules import BREVET_DICE, Rules

T = TypeVar("T")

_DAMAGE = {
    "small": 3,
    "medium": 6,
    "large": 3,
    "very large": 1.5,
    "2d6": 1,
    "1d4": 0.5,
    "1d8+1": 0.5,
    "3d6": 0.3,
    "2": 0.2,
}
_HEALING = {"1d6": 4, "2d6": 2, "1d6+2": 1, "5": 0.5}
_SHAPES = {"duel": 6, "small": 4.5, "party": 9, "crowd": 0.1, "gauntlet": 3.5}
# How often classic fights allow pumps. With them a party's look ahead takes over ten times as long.
_PUMPS = {"duel": 0.25, "small": 0.16, "party": 0.025, "crowd": 0.03, "gauntlet": 0.03}
_ENCOUNTERS = {"boss": 8, "boss and horde": 4, "pack": 4, "mixed": 2, "rivals": 2}
_TEAMING = {MAY_TEAM: 8, ALWAYS_TEAMS: 1, NEVER_TEAMS: 1}
_INAPPROPRIATE = {0.0: 2.5, 0.25: 4, 0.5: 3.5}  # by fight: how likely each cliché of a broad sheet is to be so
_USUAL = 0.8  # how often a switch of the rules is at its default
_gear = cache(gear_record)

_VALUES_WITH_FACTS = {"compare": 2, "crits": 1}  # the first so many, where the networks do not know of them all


class _Drawn(NamedTuple):
    dice: Sequence[int]  # by cliché
    size: float = 1  # what its health is multiplied by


class WideFights:
    """Draws fights of one combat system. The same seed gives the same ones."""

    def __init__(self, system: str, seed: int, every_rule: bool = False) -> None:
        """Unless `every_rule`, it draws only the values of rule options that the networks have facts about."""
        self._every_rule = every_rule
        self._advanced = system == "advanced"
        self._random = Random(seed)

    def _one_of(self, weights: Mapping[T, float]) -> T:
        return self._random.choices(list(weights), list(weights.values()))[0]

    def _chance(self, chance: float) -> bool:
        return self._random.random() < chance

    def draw(self) -> Setup:
        """One fight. Most are what tables play: three to six characters against a boss, a pack or several in a row."""
        setup = Setup()
        shape = self._one_of(_SHAPES)
        self._draw_rules(setup.rules, shape)
        setup.waves = self._one_of({2: 5, 3: 4, 4: 1.5, 5: 0.7, 7: 0.2}) if shape == "gauntlet" else 1
        setup.aggressor = self._chance(0.35) and not (self._advanced and setup.waves > 1)

        # Some tables mark all but a cliché or two unusable, and those fights are the ones that can be solved.
        few = 0.4 if self._advanced else 0.05
        if self._chance(0.6 if shape == "small" else 0.3):
            few = 0.9
        heroes = [_Drawn(self._character(few)) for _ in range(self._party_size(shape))]
        most_foes = {"duel": 1, "small": 2, "party": 7, "crowd": MAX_PER_SIDE, "gauntlet": len(heroes) + 1}[shape]
        most_foes = min(most_foes, (MAX_FIGHTERS - len(heroes)) // setup.waves)
        waves = [self._encounter(setup, len(heroes), most_foes, few) for _ in range(setup.waves)]
        fighters = [(0, 0, hero) for hero in heroes]
        fighters += [(1, wave, foe) for wave, foes in enumerate(waves) for foe in foes]
        setup.n = len(fighters)
        setup.rows[1] = len(heroes)
        setup.rows[2] = len(fighters)

        # Pumps with big or funky pools take many outcome tables, so they are kept rare.
        giant = self._one_of({1: 300 if setup.rules.pumps else 40, 2: 1, 3: 0.5})
        plain = self._chance(0.5)
        quirky = self._one_of(_INAPPROPRIATE)
        for sheet, (side, wave, drawn) in zip(setup.sheets, fighters, strict=False):
            sheet.side, sheet.wave = side, wave
            dice = [min(MAX_DICE - BREVET_DICE, each * giant) for each in drawn.dice]
            self._fill_sheet(setup, sheet, dice, plain, quirky)
            if self._advanced:
                self._equip(setup, sheet, giant * drawn.size)
        lend_brevet_dice(setup)
        ours = self._one_of(_TEAMING)
        theirs = NEVER_TEAMS if self._chance(0.4) else self._one_of(_TEAMING)
        for wave in range(setup.waves):
            setup.teams[wave].sides[0] = ours
            setup.teams[wave].sides[1] = theirs
        setup.most_cliches = max(sheet.n_cliches for sheet in setup.sheets)
        setup.most_weapons, setup.most_items = (4, 2) if self._advanced else (0, 0)
        setup.first = self._random.randrange(len(heroes) + 1) if self._chance(0.2) else NOBODY
        return setup

    def _party_size(self, shape: str) -> int:
        sizes: dict[str, dict[int, float]] = {
            "duel": {1: 1},
            "small": {2: 3, 3: 1},
            "party": {3: 3, 4: 5, 5: 2, 6: 1},
            "crowd": dict.fromkeys(range(3, MAX_PER_SIDE + 1), 1),
            "gauntlet": {1: 4, 2: 1, 3: 2, 4: 3, 5: 0.7, 6: 0.3},
        }
        return self._one_of(sizes[shape])

    def _encounter(self, setup: Setup, heroes: int, most: int, few: float) -> list[_Drawn]:
        """The foes of one fight: `most` of them at most."""
        between = self._random.randint
        kind = self._one_of(_ENCOUNTERS)
        if kind == "rivals" or (heroes == most == 1 and self._chance(0.5)):
            return [_Drawn(self._character(few)) for _ in range(min(most, between(max(1, heroes - 1), heroes + 1)))]
        if kind == "pack" and most > 1:
            return [_Drawn([between(1, 5)])] * between(2, most)
        if kind == "mixed" and most > 1:
            return [_Drawn(self._npc(between(2, 5))) for _ in range(between(2, min(most, heroes + 1)))]
        boss = _Drawn(self._npc(self._boss_dice(setup, heroes)), 1 + heroes / 2 if self._chance(0.3) else 1)
        if kind != "boss and horde" or most == 1:
            return [boss]
        heads = 1 if self._chance(0.6) else between(1, min(most - 1, 5))
        return [boss, *[_Drawn([between(2, 6) if heads == 1 else between(1, 3)])] * heads]

    def _boss_dice(self, setup: Setup, heroes: int) -> int:
        """From trivial to hopeless. Going all-out lets a party take on far more dice."""
        if self._chance(0.1):
            return self._random.randint(1, MAX_DICE)
        each = 2 if setup.rules.all_out == NEVER_ALL_OUT else 5
        if self._advanced or setup.waves > 1:
            each = (each + 1) // 2
        return self._random.randint(2 + heroes // 2, 5 + each * heroes + (heroes == 1))

    def _draw_rules(self, rules: RuleCodes, shape: str) -> None:
        if self._chance(0.45 if shape == "duel" else 0.25):
            for option in SWITCHES:
                words = get_args(Rules.model_fields[option].annotation) or (False, True)
                values = len(words) if self._every_rule else _VALUES_WITH_FACTS.get(option, len(words))
                if values > 1:
                    setattr(rules, option, 0 if self._chance(_USUAL) else self._random.randrange(1, values))
        rules.system = ADVANCED if self._advanced else CLASSIC
        rules.all_out = self._one_of({MAY_GO_ALL_OUT: 12, NEVER_ALL_OUT: 9, ALWAYS_ALL_OUT: 1})
        rules.pumps = self._chance(_PUMPS[shape] / (2 if self._advanced else 1))
        rules.zones = self._one_of({1: 8, 2: 5, 3: 5, 4: 1, 6: 0.5, 12: 0.1}) if self._advanced else 1
        limited = self._chance(0.15 if self._advanced else 0.05)
        rules.round_limit = self._one_of({2: 1, 3: 2, 4: 2, 5: 2, 6: 2, 10: 1, 30: 0.2}) if limited else 0
        columns(rules)["recover"] = self._one_of({0: 4, 1: 3, 2: 2, 4: 1, MAX_HEALTH: 3})

    def _character(self, few: float) -> Sequence[int]:
        """A starting character, a veteran, or one who (with a chance of `few`) brings only a cliché or two."""
        between = self._random.randint
        if self._chance(few):
            return [self._one_of({2: 1, 3: 3, 4: 5, 5: 1}), between(1, 4)][: between(1, 2)]
        dice: list[int] = []
        budget, most = (between(9, 10), 4) if self._chance(0.7) else (between(7, 20), between(5, 7))
        while budget > 0 and len(dice) < 8:
            dice.append(min(budget, max(between(1, most), between(1, most))))
            budget -= dice[-1]
        return dice

    def _npc(self, dice: int) -> Sequence[int]:
        return [dice, *(self._random.randint(1, dice) for _ in range(self._one_of({0: 7, 1: 2, 2: 1})))]

    def _fill_sheet(self, setup: Setup, sheet: FighterSetup, dice: Sequence[int], plain: bool, quirky: float) -> None:
        """A `plain` fight has no gear, wounds or funky dice. `quirky` is the chance that a cliché is inappropriate."""
        sheet.n_cliches = len(dice)
        sheet.health = 1
        sheet.max_health = 1
        sheet.all_out = self._random.randrange(3) if not plain and self._chance(0.05) else setup.rules.all_out
        sheet.lucky = self._one_of({0: 20 if len(dice) == 1 else 9, 1: 1.5, 2: 0.6, 3: 2.5, 6: 0.4, 12: 0.05})
        funky = not plain and self._chance(0.04 if setup.rules.pumps else 0.17)
        geared = not plain and self._chance(0.3)
        hurt = not plain and self._chance(0.15)
        quirky = quirky if len(dice) > 1 else 0.08
        for cliche, rating in zip(sheet.cliches, dice, strict=False):
            cliche.rating = rating
            cliche.dice = self._random.randint(1, rating) if hurt else rating
            cliche.sides = self._one_of({4: 1, 6: 2, 8: 4, 10: 3, 12: 1.5, 20: 0.7, 30: 0.1}) if funky else 6
            cliche.double_pump = self._chance(0.15)
            cliche.inappropriate = self._chance(quirky)
            if geared:
                cliche.bonus = self._one_of({0: 5, 1: 4, 2: 2, 3: 0.5})
                cliche.without_tools = self._chance(0.2)

    def _equip(self, setup: Setup, sheet: FighterSetup, size: float) -> None:
        between = self._random.randint
        dice = sheet.cliches[0].rating
        health = self._one_of({10: 4, 10 + min(dice, 8): 2, 10 - min(dice, 6): 2, between(2, 9): 2, between(8, 30): 1})
        sheet.max_health = min(MAX_HEALTH, round(health * size))
        sheet.health = between(1, sheet.max_health) if self._chance(0.2) else sheet.max_health
        sheet.fast_dice = dice if self._chance(0.3) else 1
        sheet.fast_sides = 6
        sheet.zone = 0 if sheet.side == setup.aggressor else setup.rules.zones - 1
        sheet.n_weapons = 1 + self._one_of({0: 1, 1: 6, 2: 2.5, 3: 0.3})
        sheet.n_items = self._one_of({0: 7, 1: 3, 2: 0.3})
        sheet.gear[BARE_HANDS] = _gear(UNARMED)
        for slot in range(1, sheet.n_weapons):
            if self._chance(0.35 if slot > 1 else 0.2):
                damage = self._one_of({"2d6": 3, "very large": 2})
                uses = self._one_of({1: 4, 2: 1.5, 3: 1})
                sheet.gear[slot] = _gear(damage, between(0, 2), uses)
            else:
                sheet.gear[slot] = _gear(self._one_of(_DAMAGE), self._one_of({0: 12, 1: 3, 2: 3, 5: 1}))
        for slot in range(FIRST_ITEM, FIRST_ITEM + sheet.n_items):
            sheet.gear[slot] = _gear(self._one_of(_HEALING), 0, self._one_of({1: 8, 2: 2, 3: 1}))
        sheet.hand = between(1, sheet.n_weapons - 1) if sheet.n_weapons > 1 and self._chance(0.6) else BARE_HANDS


def even_openings(network: Network, draws: WideFights, rng: np.random.Generator, count: int) -> Situations:
    """Drawn fights, most of them from among those that the network thinks could go either way."""
    setups = [draws.draw() for _ in range(2 * count)]
    states = [State() for _ in setups]
    for setup, state in zip(setups, states, strict=True):
        begin(setup, state)
        proceed(setup, state)
    drawn = Situations(stack(setups), np.arange(len(setups)), stack(states))
    scores = network.values(drawn, drawn.which)[:, SCORE].astype(float)
    appeal = 0.03 + scores * (1 - scores)
    kept = rng.choice(len(setups), count, replace=False, p=appeal / appeal.sum())
    return Situations(stack(setups[i] for i in kept), np.arange(count), stack(states[i] for i in kept))
