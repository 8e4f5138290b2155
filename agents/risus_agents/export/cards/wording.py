"""A card's lines in words."""

import math
from typing import NamedTuple

from risus_agents.export.cards.instructions import HOLD_BACK, TEAM_UP
from risus_agents.export.cards.lines import FACES, PLAIN, Condition, Line, Lines, Tactics
from risus_agents.export.cards.scenes import When
from risus_agents.export.cards.vocabulary import TEAM, Occasion, Vocabulary
from risus_gym.base.phrases import listed

_SIDE = "The whole side"
_COLUMN = 48  # letters, in each of the two columns of a printed card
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

_HABITS = {  # the plainest instruction of each occasion, in short
    When.TURN: "go for the weakest foe",
    When.ATTACK: "use your biggest cliché",
    When.ATTACK_BOOST: "add no pump or Lucky Shot",
    When.DEFENCE: "use your biggest cliché",
    When.DEFENCE_BOOST: "add no pump or Lucky Shot",
    When.CONTRIBUTE: "use your biggest cliché",
}


class Section(NamedTuple):
    """A card's lines for one occasion, in words."""

    who: str  # empty if the card speaks to one kind of NPC throughout
    when: str
    lines: list[str]  # in order of precedence


def sections(vocabulary: Vocabulary, tactics: Tactics) -> list[Section]:
    """Put a card into words, without sections that leave no choice, go without saying, or are for an unused team.

    On a card for several kinds of NPC, one opening section has what they all do unless they are told otherwise.
    """
    parts = list(zip(vocabulary.occasions, tactics, strict=True))
    teams_up = any(
        occasion.instructions[line.instruction].phrase == TEAM_UP for occasion, lines in parts for line in lines
    )
    habits = []
    found = []
    for occasion, lines in parts:
        in_a_team = occasion.when == When.CONTRIBUTE or (occasion.voice.team and occasion.when != When.FORM)
        if len(occasion.instructions) == 1 or (in_a_team and not teams_up):
            continue
        if lines == PLAIN and occasion.instructions[0].unsaid:
            continue
        if lines == PLAIN and vocabulary.has_several_voices and occasion.when in _HABITS:
            habits.append(_HABITS[occasion.when])
            if occasion.instructions[0].phrase.startswith(HOLD_BACK):
                habits.append(HOLD_BACK)
            continue
        who = occasion.voice.name if teams_up or not occasion.voice.team else _SIDE
        section = Section(
            who if vocabulary.has_several_voices else "", _TITLES[occasion.when], _sentences(occasion, lines)
        )
        found.append(section)
    return [*_usual(habits), *_shared(found)]


def printed_rows(vocabulary: Vocabulary, tactics: Tactics) -> int:
    """Count the rows that a card's sections take up, in a column of an index card."""
    said = sections(vocabulary, tactics)
    rows = len({section.who for section in said if section.who})
    for _, when, lines in said:
        paragraphs = [f"{when}: {lines[0]}"] if len(lines) == 1 else [when, *lines]
        rows += sum(math.ceil(len(paragraph) / _COLUMN) for paragraph in paragraphs)
    return rows


def _usual(habits: list[str]) -> list[Section]:
    if not habits:
        return []
    said = listed(list(dict.fromkeys(habits)))
    return [Section("", "Unless a line says otherwise", [f"{said[0].upper()}{said[1:]}."])]


def _shared(sections: list[Section]) -> list[Section]:
    """Kinds of NPC who have the same lines for an occasion share a section. The team's sections come first."""
    speaks_to: dict[tuple[bool, str, tuple[str, ...]], list[str]] = {}
    for who, when, lines in sections:
        speaks_to.setdefault((who in (TEAM, _SIDE), when, tuple(lines)), []).append(who)
    shared = [Section(listed(who), when, list(lines)) for (_, when, lines), who in speaks_to.items()]
    voices = list(dict.fromkeys(section.who for section in shared))
    return sorted(shared, key=lambda section: voices.index(section.who))


def _sentences(occasion: Occasion, lines: Lines) -> list[str]:
    *earlier, last = (occasion.instructions[line.instruction].phrase for line in lines)
    said = [f"If {_premise(occasion, line)}, {instruction}." for line, instruction in zip(lines, earlier, strict=False)]
    return [*said, f"Otherwise {last}." if said else f"{last[0].upper()}{last[1:]}."]


def _premise(occasion: Occasion, line: Line) -> str:
    if line.faces < FACES:
        return f"a d{FACES} shows {line.faces} or less" if line.faces > 1 else f"a d{FACES} shows 1"
    return " and ".join(_clause(occasion, condition) for condition in line.conditions) or "you can"


def _clause(occasion: Occasion, condition: Condition) -> str:
    phrases = occasion.questions[condition.question].phrases
    value = condition.value
    if len(phrases) == 2:
        return phrases[condition.at_least]
    if condition.at_least:
        amount = f"{value} or more"
    elif value <= 1:  # nothing that is asked about can be less
        amount = str(value)
    else:
        amount = f"{value} or less" if phrases[0].endswith("{}") else f"{value} or fewer"
    return phrases[0].replace("{}", amount)
