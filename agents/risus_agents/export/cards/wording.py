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
    """A card's lines for one occasion, in words."""

    who: str  # empty if the card speaks to one kind of NPC throughout
    when: str
    lines: list[str]  # in order of precedence


def sections(vocabulary: Vocabulary, tactics: Tactics) -> list[Section]:
    """Put a card into words, without sections that leave no choice, go without saying, or are for an unused team."""
    parts = list(zip(vocabulary.occasions, tactics, strict=True))
    teams_up = any(
        occasion.instructions[line.instruction].phrase == TEAM_UP for occasion, lines in parts for line in lines
    )
    voices = {occasion.voice for occasion in vocabulary.occasions}
    found = []
    for occasion, lines in parts:
        in_a_team = occasion.when == When.CONTRIBUTE or (occasion.voice.team and occasion.when != When.FORM)
        obvious = len(occasion.instructions) == 1 or (
            len(lines) == 1 and occasion.instructions[lines[0].instruction].unsaid
        )
        if not obvious and (teams_up or not in_a_team):
            who = occasion.voice.name if teams_up or not occasion.voice.team else _SIDE
            found.append(Section(who if len(voices) > 1 else "", _TITLES[occasion.when], _sentences(occasion, lines)))
    return _shared(found)


def _shared(sections: list[Section]) -> list[Section]:
    """Lines that are the same for every kind of NPC are given once."""
    team = [each for each in sections if each.who in (TEAM, _SIDE)]
    common = []
    own = list[Section]()
    kinds = [each for each in sections if each not in team]
    for section in kinds:
        peers = [each.lines for each in kinds if each.when == section.when]
        if len(peers) == 1 or any(lines != section.lines for lines in peers):
            own.append(section)
        elif (merged := section._replace(who="Each of them")) not in common:
            common.append(merged)
    return [*team, *common, *own]


def _sentences(occasion: Occasion, lines: Lines) -> list[str]:
    *earlier, last = (occasion.instructions[line.instruction].phrase for line in lines)
    said = [f"If {_premise(occasion, line)}, {instruction}." for line, instruction in zip(lines, earlier, strict=False)]
    return [*said, f"Otherwise {last}." if said else f"{last[0].upper()}{last[1:]}."]


def _premise(occasion: Occasion, line: Line) -> str:
    if line.faces < FACES:
        return f"a d{FACES} shows {line.faces} or less" if line.faces > 1 else f"a d{FACES} shows 1"
    if len(line.conditions) == 2 and line.conditions[0].question == line.conditions[1].question:
        least, most = sorted(condition.value for condition in line.conditions)
        span = f"{least} to {most}" if most > least else str(least)
        return occasion.questions[line.conditions[0].question].phrases[0].replace("{}", span)
    return " and ".join(_clause(occasion, condition) for condition in line.conditions) or "you can"


def _clause(occasion: Occasion, condition: Condition) -> str:
    phrases = occasion.questions[condition.question].phrases
    value = condition.value
    if len(phrases) == 2:
        return phrases[condition.at_least]
    if condition.at_least:
        amount = f"{value} or more"
    elif value == 0:
        amount = "0"
    else:
        amount = f"{value} or less" if phrases[0].endswith("{}") else f"{value} or fewer"
    return phrases[0].replace("{}", amount)
