"""Reading the document: the adventure and the fight that it makes, or what is wrong with which part of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.phrases import count
from risus_gym.scenario.course import course_of
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter, full_health, health_left, is_standing, lucky_shots
from risus_gym.scenario.rules import Rules
from risus_gym.sheets.notes import ONLY_IF_BROUGHT, ONLY_ON_QUEST
from risus_lab.gm.web.document.controls import in_page_words
from risus_lab.gm.web.document.exporting import adventure_of, alone, fighter_of, present, staged, to_come
from risus_lab.gm.web.document.model import AtScene, Document, Scene

_ALL_OUT = {"attacker": "may go all-out", "never": "never goes all-out", "always": "always goes all-out"}
_HAVE_CONTROLS = (ONLY_ON_QUEST, ONLY_IF_BROUGHT)  # warnings in whose place the page has a tick or a button


class _Problems(dict[str, str]):
    """What is wrong, by the id of a member or an encounter, or under "rules"."""

    @contextmanager
    def of(self, part: str) -> Iterator[None]:
        try:
            yield
        except RisusError as error:
            self[part] = in_page_words(str(error))


def read(data: Any) -> dict[str, Any]:
    """Return what the page shows of a document, what there is to `forecast`, and the `fight` of one encounter.

    Either of those may be None, and `failures` then says why.
    """
    request = parse(AtScene, data)
    document, scene = request.document, request.scene
    problems, failures = _Problems(), _Problems()
    about = {}
    for member in document.everyone():
        with problems.of(member.id):
            about[member.id] = _about(fighter_of(member), document.rules.get("system") == "advanced")
    for part, rules in [("rules", document.rules), *((each.id, each.rules) for each in document.encounters)]:
        with problems.of(part):
            if parse(Rules, rules).dice_rule:
                raise RisusError("This page cannot take a dice rule of your own. Use --dice-rule in a terminal.")

    answer: dict[str, Any] = {"adventure": None, "forecast": None, "fight": None, "doubts": []}
    with failures.of("fight"):
        _require(document, [scene], problems)
        with problems.of(scene.id):
            answer["doubts"] = [in_page_words(doubt) for doubt in course_of(alone(document, scene)).stages[0].doubts]
        _require(document, [scene], problems)
        answer["fight"] = _fight(document, scene)
    with failures.of("forecast"):
        _require(document, to_come(document), problems)
        answer["adventure"] = adventure_of(document).to_dict()
        answer["forecast"] = _to_forecast(document, answer["adventure"])
    return answer | {"about": about, "problems": problems, "failures": failures}


def _require(document: Document, scenes: list[Scene], problems: _Problems) -> None:
    """Raise `RisusError` with the first problem that bears on these encounters."""
    if "rules" in problems:
        raise RisusError(problems["rules"])
    for scene in scenes:
        for member in present([*document.party_at(scene), *scene.allies, *scene.foes]):
            if member.id in problems:
                raise RisusError(f"{member.called or 'A character'}: {problems[member.id]}")
        if scene.id in problems:
            raise RisusError(problems[scene.id])
    if not (party := present(document.party_at(scenes[0]))):
        raise RisusError("Paste a sheet for your side.")
    is_advanced = document.rules.get("system") == "advanced"
    if not scenes[0].opening and not any(is_standing(fighter_of(member), is_advanced) for member in party):
        raise RisusError("Nobody on your side stands. Heal them, or take a rest.")


def _fight(document: Document, scene: Scene) -> dict[str, Any]:
    """An encounter's scenario, and by name the `Role` of each of the party in it."""
    scenario, cast = staged(document, scene)
    roles = {}
    for name, fighter, member in zip(scenario.names, scenario.fighters, cast, strict=True):
        if member in document.party_at(scene):
            chips = {cliche.name: chip.id for cliche, chip in zip(fighter.cliches, member.cliches, strict=True)}
            roles[name] = {"id": member.id, "chips": chips}
    return {"scenario": scenario.to_dict(), "cast": roles}


def _to_forecast(document: Document, adventure: dict[str, Any]) -> dict[str, Any]:
    """An adventure knows nothing of a fight that has begun, nor of a team that is formed. Its scenario does."""
    scenes = to_come(document)
    if not any(encounter.get("check") or encounter.get("foes") for encounter in adventure["encounters"]):
        raise RisusError("There is no fight or check to come. Paste a sheet for the foes.")
    has_begun = scenes[0].opening or any(member.brings for member in document.party)
    if has_begun and len(scenes) == 1 and not scenes[0].check:
        return {"scenario": staged(document, scenes[0]).scenario.to_dict(), "ids": [scenes[0].id]}
    return {"adventure": adventure, "ids": [scene.id for scene in scenes]}


def _about(fighter: Fighter, advanced: bool) -> dict[str, list[str]]:
    """Whatever counts and has no chip to show it."""
    facts = [] if is_standing(fighter, advanced) else ["has fallen"]
    if advanced:
        full, left = full_health(fighter), health_left(fighter)
        facts.append(f"{full} health" if left == full else f"{left} of {full} health")
    facts += [piece.name for pieces in (fighter.weapons, fighter.items) for piece in pieces]
    if lucky_shots(fighter):
        facts.append(count(lucky_shots(fighter), "Lucky Shot"))
    if fighter.questing_dice and not fighter.on_quest:
        facts.append("not on its quest")
    if fighter.all_out:
        facts.append(_ALL_OUT[fighter.all_out])
    if fighter.zone is not None:
        facts.append(f"starts in zone {fighter.zone}")
    if fighter.leads:
        facts.append("leads the team")
    return {"facts": facts, "warnings": [each for each in fighter.warnings if not each.endswith(_HAVE_CONTROLS)]}
