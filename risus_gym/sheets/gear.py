"""Bonus-dice gear and lost tools, where a sheet plainly says which cliché they touch."""

import re

from risus_gym.base.limits import MAX_BONUS_DICE
from risus_gym.base.names import matching
from risus_gym.base.phrases import count
from risus_gym.base.text import shorten
from risus_gym.sheets.markup import Line
from risus_gym.sheets.notes import Notes
from risus_gym.sheets.sheet import Cliche

_WORDS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3}
_BONUS = re.compile(
    r"\+ ?(\d\d?)(?:d6?)?\b(?: bonus| extra)?(?: dic?e\b)?|\b(\d\d?|an?|one|two|three) (?:bonus|extra) dic?e\b", re.I
)
_FOR_WHAT = re.compile(r" (?:(?:to|on|for|in|with) )?(?:(?:all|his|her|their|its|the) ){0,2}(.+)", re.I)
_CLAUSE_END = re.compile(r"(?: clich[eé])?(?: rolls)?(?:[).,;\]]|$)", re.I)
_CONDITION = re.compile(
    r"\b(?:when(?:ever)?|while|if|only|against|vs|versus|once|twice|per|except|unless|until|but|during|or|each"
    r"|at night|uses?|charges?|lost|stolen|broken|damage|allies|foes?|enem(?:y|ies))\b",
    re.I,
)
_NO_TOOLS = re.compile(r"\(?(?:(?:no|without|lost|missing)(?: his| her| their| proper)? tools|tools lost)\)?\.?", re.I)
_LONGEST = 1000


class Gear:
    """Each `read` method says whether it understood the text. If it did not, the text is for a warning."""

    def __init__(self, cliches: list[Cliche], notes: Notes) -> None:
        self.bonus_dice: dict[str, int] = {}
        self.without_tools: list[str] = []
        self._names = [cliche.name for cliche in cliches]
        self._notes = notes

    def read_remark(self, line: Line, on: Cliche | None) -> bool:
        """Read a remark among the clichés, which may directly follow the rating of the one that it is `on`."""
        if on and _NO_TOOLS.fullmatch(line.text):
            return self.read_lost_tools(line._replace(text=on.name))
        own = on and re.fullmatch(rf"(?:{_BONUS.pattern})(?: from [^+]+)?", line.text.strip("()[]."), re.I)
        if on and own and not _CONDITION.search(line.text):
            return self._add_bonuses(line, [(on.name, _dice(own))])
        return self.read_bonus(line)

    def read_lost_tools(self, line: Line) -> bool:
        """Read the clichés after "Without tools:"."""
        whole = self._cliche(line.text)
        names = [whole] if whole else [self._cliche(each) for each in re.split(r"[,;] | and ", line.text[:_LONGEST])]
        if None in names:
            return False
        self.without_tools += [name for name in names if name and name not in self.without_tools]
        return True

    def read_bonus(self, line: Line) -> bool:
        """Read "Axe (+1 die to Viking)" or "Axe (Viking +1)". Any condition is for the GM to judge."""
        text = line.text
        for name in self._names:
            text = text.replace(name, "")
        if len(line.text) > _LONGEST or _CONDITION.search(text):
            return False
        bonuses = [(self._target(line.text, bonus), _dice(bonus)) for bonus in _BONUS.finditer(line.text)]
        return self._add_bonuses(line, bonuses)

    def _add_bonuses(self, line: Line, bonuses: list[tuple[str | None, int]]) -> bool:
        """A second bonus for one cliché may add to the first or replace it, so it is not plain."""
        plain = {
            name: dice for name, dice in bonuses if name and name not in self.bonus_dice and 0 < dice <= MAX_BONUS_DICE
        }
        self.bonus_dice |= plain
        for name, dice in plain.items():
            meaning = f'{count(dice, "bonus die", "bonus dice")} for "{shorten(name)}"'
            rest = "" if len(plain) == len(bonuses) else " Its other bonuses have no effect."
            self._notes.warn(line.number, line.text, f"was read as {meaning}.{rest}")
        return bool(plain)

    def _target(self, text: str, bonus: re.Match[str]) -> str | None:
        """The cliché that is named right after a bonus, or right before it."""
        if after := _FOR_WHAT.match(text, bonus.end()):
            ends = [end.start() for end in _CLAUSE_END.finditer(after[1])]
            whole = [name for end in ends for name in self._names if after[1][:end] == name]
            return whole[-1] if whole else self._cliche(after[1][: ends[0]])
        before = re.search(r"[(:] ?([^(:]+) $", text[: bonus.start()])
        return self._cliche(before[1]) if before else None

    def _cliche(self, reference: str) -> str | None:
        hits = matching(reference, self._names, whole_words=True) or matching(
            reference.strip('.“”"'), self._names, True
        )
        return self._names[hits[0]] if len(hits) == 1 else None


def _dice(bonus: re.Match[str]) -> int:
    written = (bonus[1] or bonus[2]).lower()
    return int(written) if written.isdecimal() else _WORDS.get(written, 0)
