"""A card's lines in words."""

from typing import NamedTuple

from risus_agents.export.cards.instructions import TEAM_UP
from risus_agents.export.cards.lines import FACES, Condition, Line, Lines, Tactics
from risus_agents.export.cards.scenes import When
from risus_agents.export.cards.vocabulary import TEAM, Occasion, Vocabulary

_SIDE = "The whole side"
_TITLES = {
    When.TURN: "On your turn",
    When.ATTACK: "When you attack",
    When.ATTACK_BOOST: "Before you roll an attack",
    When.DEFENCE: "When you defend",
    When.DEFENCE_BOOST: "Before you roll a defence",
    When.FORM: "At the start, and after a disband",
    When.CONTRIBUTE: "When a team forms",
    When.LEAD: "If several could lead",
    When.BLOW: "When you are hit",
    When.REGROUP: "Between rolls",
}


class Section(NamedTuple):
    who: str  # empty if the card speaks to one kind of NPC throughout
    when: str
    lines: list[str]  # in order of precedence


def sections(vocabulary: Vocabulary, tactics: Tactics) -> list[Section]:
    """Without those that leave no choice, that go without saying, or that are for a team which never forms."""
    parts = list(zip(vocabulary.occasions, tactics, strict=True))
    teams_up = any(occasion.deeds[line.deed].phrase == TEAM_UP for occasion, lines in parts for line in lines)
    voices = {occasion.voice for occasion in vocabulary.occasions}
    found = []
    for occasion, lines in parts:
        in_a_team = occasion.when == When.CONTRIBUTE or (occasion.voice.team and occasion.when != When.FORM)
        obvious = len(occasion.deeds) == 1 or (len(lines) == 1 and occasion.deeds[lines[0].deed].unsaid)
        if not obvious and (teams_up or not in_a_team):
            who = occasion.voice.name if teams_up or not occasion.voice.team else _SIDE
            found.append(Section(who * (len(voices) > 1), _TITLES[occasion.when], _sentences(occasion, lines)))
    return _shared(found)


def _shared(sections: list[Section]) -> list[Section]:
    """Lines that are the same for every kind of NPC are given once."""
    team, common, own = [each for each in sections if each.who in (TEAM, _SIDE)], [], list[Section]()
    kinds = [each for each in sections if each not in team]
    for section in kinds:
        peers = [each.lines for each in kinds if each.when == section.when]
        if len(peers) == 1 or any(lines != section.lines for lines in peers):
            own.append(section)
        elif (merged := section._replace(who="Each of them")) not in common:
            common.append(merged)
    return [*team, *common, *own]


def _sentences(occasion: Occasion, lines: Lines) -> list[str]:
    *earlier, last = (occasion.deeds[line.deed].phrase for line in lines)
    said = [f"If {_premise(occasion, line)}, {deed}." for line, deed in zip(lines, earlier, strict=False)]
    return [*said, f"Otherwise {last}." if said else f"{last[0].upper()}{last[1:]}."]


def _premise(occasion: Occasion, line: Line) -> str:
    if line.faces < FACES:
        return f"a d{FACES} shows {line.faces} or less" if line.faces > 1 else f"a d{FACES} shows 1"
    if len(line.conditions) == 2 and line.conditions[0].sign == line.conditions[1].sign:
        least, most = sorted(condition.value for condition in line.conditions)
        span = f"{least} to {most}" if most > least else str(least)
        return occasion.signs[line.conditions[0].sign].phrases[0].replace("{}", span)
    return " and ".join(_clause(occasion, condition) for condition in line.conditions) or "you can"


def _clause(occasion: Occasion, condition: Condition) -> str:
    phrases, value = occasion.signs[condition.sign].phrases, condition.value
    if len(phrases) == 2:
        return phrases[condition.at_least]
    at_most = " or less" if phrases[0].endswith("{}") else " or fewer"
    return phrases[0].replace("{}", f"{value}" + (" or more" if condition.at_least else at_most * (value > 0)))
