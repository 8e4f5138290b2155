"""Head counts: "Bandits (2) x4" is four fighters with one sheet."""

import re

from risus_gym.sheets.markup import Line
from risus_gym.sheets.ratings import refusal, whole_number

_TIMES = r"(?:[x×] ?(\d++)|(\d++) ?[x×])(?![\w/]|[-–.]\d| (?:damage|dice|bonus|per|a day)\b)"
_FORMS = (
    re.compile(rf"(?<=[)\]]),? ?(?:[-–—] )?[(\[]?{_TIMES}[)\]]?", re.I),  # Bandits (2) x4
    re.compile(rf" [(\[]?{_TIMES}[)\]]?(?=$|:| [-–—] | ?[(\[]\d)"),  # Bandits x4 (2), or above the clichés
    re.compile(rf"^{_TIMES} (?=[^\W\d])"),  # 4x Bandits (2)
)
_NUMBER = re.compile(r"[x×]? ?(\d++)\.?")


def cut_count(text: str) -> tuple[str, int | None]:
    """The text without its head count, and the count if it has one."""
    for form in _FORMS:
        if found := form.search(text):
            return text[: found.start()] + text[found.end() :], whole_number(found[1] or found[2])
    return text, None


def labelled_count(part: Line) -> int | None:
    """The number in "Count: 4", if it is a plain one."""
    found = _NUMBER.fullmatch(part.text)
    return whole_number(found[1]) if found else None


def one_count(given: list[tuple[int, int]]) -> int:
    """The head count of a character, from each line that gives one and what it gives."""
    for number, count in given:
        if count == 0:
            raise refusal(number, "a head count is at least 1.")
        if count != given[0][1]:
            raise refusal(number, f"the head count is given twice, as {given[0][1]} and as {count}.")
    return given[0][1] if given else 1
