"""Where the episodes' fights come from: the id's own draw, a list of scenarios, or a function."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import RecordArray, size_of, stack, view, zeros
from risus_gym.game.fight import Fight, setup_of
from risus_gym.rules.fighters import rows_of
from risus_gym.rules.records import FIRST_ITEM, FighterSetup, Setup, is_advanced
from risus_gym.rules.setup import gear_dice
from risus_gym.scenario.dice import SIZES
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.rules import BREVET_DICE, Rules
from risus_gym.sheets.sheet import Cliche

Rows = NDArray[np.int64]


class Supply:
    """The fight in each row of some episodes."""

    deals = True  # whether `deal` must be called before an episode starts
    fixed: Fight | None = None  # the fight of every episode, if they are all the same

    def __init__(self, setups: RecordArray) -> None:
        self.setups = setups  # by row
        self.distinct = setups  # what agents are shown
        self.which = np.arange(len(setups))  # each row's place in it

    def deal(self, rows: Rows, rng: np.random.Generator) -> None:
        """Give these rows their next fights."""
        raise NotImplementedError

    def fight(self, place: int) -> Fight:
        """Return a fight by its place in `distinct`."""
        raise NotImplementedError


class Drawn(Supply):
    """A supply in which the compiled step draws new fighters into a blank setup."""

    deals = False

    def __init__(self, size: int, blank: Setup, rules: Rules) -> None:
        super().__init__(stack([blank] * size))
        self._rules = rules

    def fight(self, place: int) -> Fight:
        """Return the fight that was drawn for a row."""
        return Fight(drawn_scenario(view(Setup, self.setups, place), self._rules))


class Listed(Supply):
    """A supply in which each episode is one of some given fights, at random."""

    def __init__(self, size: int, fights: Sequence[Fight]) -> None:
        super().__init__(stack([setup_of(fights[0])] * size))
        self.distinct = stack(map(setup_of, fights))
        self.which = np.zeros(size, np.int64)
        self._fights = fights
        self.deals = len(fights) > 1
        self.fixed = None if self.deals else fights[0]
        self._used = vars(Setup)["sheets"].offset + int(self.distinct["n"].max()) * size_of(FighterSetup)

    def deal(self, rows: Rows, rng: np.random.Generator) -> None:
        """Give each of these rows one of the fights."""
        self.which[rows] = rng.integers(len(self._fights), size=len(rows))
        _bytes(self.setups)[rows, : self._used] = _bytes(self.distinct)[self.which[rows], : self._used]

    def fight(self, place: int) -> Fight:
        """Return a fight by its place in the list."""
        return self._fights[place]


class Made(Supply):
    """A supply in which a function makes each episode's fight."""

    def __init__(self, size: int, make: Callable[[np.random.Generator], Fight]) -> None:
        super().__init__(zeros(Setup, size))
        self._make = make
        self._fights = dict[int, Fight]()

    def deal(self, rows: Rows, rng: np.random.Generator) -> None:
        """Call the function for each of these rows."""
        for row in rows.tolist():
            fight = self._fights[row] = self._make(rng)
            _bytes(self.setups)[row] = np.frombuffer(bytes(setup_of(fight)), np.uint8)

    def fight(self, place: int) -> Fight:
        """Return the fight that was made for a row."""
        return self._fights[place]


def _bytes(setups: RecordArray) -> NDArray[np.uint8]:
    """NumPy copies bytes far more quickly than nested fields."""
    return setups.view(np.uint8).reshape(len(setups), -1)


_SIDE_NAMES = ("Red", "Blue")
_CLICHE_NAMES = ("Brawler", "Duellist", "Trickster", "Acrobat")


def drawn_scenario(setup: Setup, rules: Rules) -> Scenario:
    """Return the scenario, with stock names, of a fight that an environment drew under these rules."""
    varied = {"zones": setup.rules.zones, "round_limit": setup.rules.round_limit or None}
    fighters = [_drawn_fighter(setup, row) for row in range(setup.n)]
    aggressor = _SIDE_NAMES[1] if setup.aggressor else None
    is_party_fight = setup.n > 2 and setup.waves == 1
    teams = dict.fromkeys(_SIDE_NAMES, "may") if is_party_fight else {}
    whole = {"aggressor": aggressor, "teams": teams, "rules": rules.to_dict() | varied, "fighters": fighters}
    return parse(Scenario, whole)


def _drawn_fighter(setup: Setup, row: int) -> dict[str, Any]:
    sheet = setup.sheets[row]
    side, (first, stop) = _SIDE_NAMES[sheet.side], rows_of(setup, sheet.side)
    rated = list(zip(_CLICHE_NAMES[: sheet.n_cliches], sheet.cliches, strict=False))
    lent = BREVET_DICE if setup.rules.brevet else 0
    cliches = [Cliche(name, cliche.dice - lent, cliche.sides, bool(cliche.double_pump)) for name, cliche in rated]
    fighter: dict[str, Any] = (
        {"name": side} if stop - first == 1 else {"name": f"{side} {row - first + 1}", "side": side}
    )
    fighter["cliches"] = cliches
    fighter["inappropriate"] = [name for name, cliche in rated if cliche.inappropriate]
    fighter["lucky_shots"] = sheet.lucky or None
    if sheet.all_out != setup.rules.all_out:
        fighter["all_out"] = "never"
    fighter["wave"] = 1 + sheet.wave
    if is_advanced(setup):
        fighter |= {"max_health": sheet.max_health, "health": sheet.health, "zone": sheet.zone}
        fighter["fast"] = [cliches[0].name] if sheet.fast_dice > 1 else []
        fighter["weapons"] = [_drawn_weapon(sheet, slot) for slot in range(1, sheet.n_weapons)]
        items = (sheet.gear[FIRST_ITEM + item] for item in range(sheet.n_items))
        fighter["items"] = [{"heals": str(gear_dice(item)), "uses": item.uses} for item in items]
    return fighter


def _drawn_weapon(sheet: FighterSetup, slot: int) -> dict[str, Any]:
    gear = sheet.gear[slot]
    dice = str(gear_dice(gear))
    kind = "grenade" if gear.uses else "gun" if gear.reach else "blade"
    return {
        "name": kind if slot == 1 else f"spare {kind}",
        "damage": next((size for size, expression in SIZES.items() if expression == dice), dice),
        "reach": gear.reach,
        "uses": gear.uses or None,
        "drawn": sheet.hand == slot,
    }
