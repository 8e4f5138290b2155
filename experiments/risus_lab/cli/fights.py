"""Building a scenario from flags."""

from dataclasses import replace
from typing import Any

from risus_gym.base.errors import RisusError, at
from risus_gym.base.phrases import listed
from risus_gym.scenario.course import fresh_fight
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter, usable_cliches
from risus_gym.scenario.load import load_scenario
from risus_gym.scenario.model import USUAL_SIDES, Scenario, by_the_book, side_named, teaming_given
from risus_lab.cli.adventures import adventure_of, course_and_fight
from risus_lab.cli.drafts import Draft, bring_sidekicks, change_fighters, pair, rules_asked_for
from risus_lab.cli.flags import FightFlags
from risus_lab.cli.pastes import StandIn, fighters_in, show_reading
from risus_lab.terminal import warn


def scenario_of(flags: FightFlags) -> Scenario:
    """Return the fight that the flags describe, and say how any sheets were read.

    Raises `RisusError`, naming the flag, for one that does not fit.
    """
    if flags.adventure is not None or flags.encounter is not None:
        # The fight has taken the rules, except for any that it sets itself.
        flags = replace(flags, scenario=_fresh_encounter(flags), sheets=None, rule=None)
    rules = rules_asked_for(flags)
    draft = Draft.of(_base(flags, rules))
    bring_sidekicks(draft, flags)
    draft = Draft.of(parse(Scenario, draft.data))  # the other flags may now speak of the sidekicks
    change_fighters(draft, flags)
    _set_teams(draft, flags)
    for fighter, name in zip(draft.data["fighters"], draft.scenario.names, strict=True):
        fighter["name"] = name
    if flags.first:
        draft.data["first"] = draft.fighters("--first", flags.first)[0]["name"]
    scenario = parse(Scenario, draft.data | {"rules": draft.data.get("rules", {}) | rules})
    for side, sheet in enumerate(flags.sheets or ()):
        if not isinstance(sheet, StandIn):
            show_reading(scenario, side)
    return by_the_book(scenario) if flags.by_the_book else scenario


def _fresh_encounter(flags: FightFlags) -> Any:
    """One fight of an adventure, as `--scenario` would give it."""
    for_the_adventure = ("sheets", "scenario", "adventure", "ally", "foe", "then", "bestiary", "rule", "brevet")
    adventure = adventure_of(FightFlags(**{key: getattr(flags, key) for key in for_the_adventure}))
    course, place = course_and_fight(adventure, flags)
    for warning in course.stages[place].doubts:
        warn(warning)
    warn(f'The party meets "{course.stages[place].name}" fresh, with nothing lost in earlier encounters.', "Note")
    if names := course.sitting_out(course.stages[place]):
        warn(f"{listed(names)} must sit it out, with no usable cliché.", "Note")
    return fresh_fight(adventure, place)


def _base(flags: FightFlags, rules: dict[str, Any]) -> Scenario:
    if flags.scenario is not None:
        if flags.sheets or flags.ally or flags.foe or flags.then:
            raise RisusError("Give sheets or --scenario, not both.")
        return load_scenario(flags.scenario, brevet=rules.get("brevet", False))
    if len(sheets := flags.sheets or []) != 2:
        raise RisusError(
            f"Give two sheets, each in quotes, or --scenario FILE; got {len(sheets)}. For example: "
            '"Catman: Super Hero (4)" "Robot: Infernal Device (3)". Each may hold several characters.'
        )
    sides = zip(USUAL_SIDES, ([sheets[0], *(flags.ally or ())], [sheets[1], *(flags.foe or ())]), strict=True)
    fighters = [each for side, given in sides for each in fighters_in(given, flags.bestiary, {"side": side})]
    for wave, foes in enumerate(flags.then or (), start=2):
        fighters += fighters_in([foes], flags.bestiary, {"side": USUAL_SIDES[1], "wave": wave})
    return parse(Scenario, {"fighters": fighters})


def _set_teams(draft: Draft, flags: FightFlags) -> None:
    """A member whose cliché is not given brings its highest, so that `--leads` alone forms a team."""
    scenario = draft.scenario
    words = teaming_given(scenario)
    for name, word in (pair(text, "--teams", "SIDE=WHEN, such as Foes=never") for text in flags.teams or ()):
        words[side_of(scenario, name, "--teams")] = word
    draft.data["teams"] = {scenario.side_names[side]: word for side, word in words.items()}
    for reference in flags.contributes or ():
        for fighter, cliche in draft.cliches("--contributes", reference):
            fighter["contributes"] = cliche
    for name in flags.leads or ():
        draft.fighters("--leads", name)[0]["leads"] = True
        side = side_of(scenario, name, "--leads")
        for fighter, its in zip(draft.data["fighters"], scenario.sides, strict=True):
            if its == side and fighter.get("wave", 1) == 1:
                fighter.setdefault("contributes", usable_cliches(parse(Fighter, fighter))[0].name)


def side_of(scenario: Scenario, given: str, flag: str) -> int:
    """The side that a flag names: by its name, by one of its fighters, or as 1 or 2."""
    if given.strip() in ("1", "2"):
        return int(given) - 1
    with at(flag):
        return side_named(scenario, given)


def scenario_and_npcs(flags: FightFlags, npc: str | None) -> tuple[Scenario, int]:
    """Return the scenario, and the side that `--npc` names or else the second. This prints the scenario's warnings."""
    scenario = scenario_of(flags)
    side = 1 if npc is None else side_of(scenario, npc, "--npc")
    for warning in scenario.warnings:
        warn(warning)
    return scenario, side
