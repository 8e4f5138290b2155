"""What the columns of a table hold: by their headings or, with none, by the cells of a row."""

import re
from typing import NamedTuple

from risus_gym.sheets.labels import kind_of_label
from risus_gym.sheets.ratings import is_rated
from risus_gym.sheets.words import DICE, words

DICE_CELL = re.compile(r"[(\[]?(?:\d+ ?/ ?)?\d+(?:d\d*)?[)\]]?", re.I)
COUNT_CELL = re.compile(r"[x×] ?\d+", re.I)
ROW_NUMBERS = re.compile(words("row_column"), re.I)
_KINDS = {
    "left": re.compile(rf".*\b{words('left_column')}(?!\w).*", re.I),
    "dice": re.compile(rf".*\b{words('dice', 'dice_column')}(?!\w).*", re.I),
    "name": re.compile(words("name_column"), re.I),
    "count": re.compile(words("count_column"), re.I),
    "cliches": re.compile(rf".*{words('cliches')}.*", re.I),
}
_RATED_HEADING = re.compile(rf"{words('cliches')}(?: \d)? ?([(\[]\d\d?)(?: {DICE})?([)\]])|(\d\d?) {DICE}", re.I)


class Column(NamedTuple):
    """One column of a table."""

    kind: str  # a kind of label, "dice" or "left"; or "" if it is not known
    heading: str = ""
    rating: str = ""  # that the heading gives to each cliché under it, as "Cliché (4)" does


def column_under(heading: str) -> Column:
    """Return the column that a cell would head."""
    if rated := _RATED_HEADING.fullmatch(heading):
        return Column("cliches", heading, rated[3] or rated[1] + rated[2])
    if is_rated(heading) or ":" in heading.rstrip(":") or heading.count(" ") > 2:
        return Column("", heading)
    label = kind_of_label(heading)
    if label in ("", "prose"):  # "Total dice" is a label of prose, but heads a column of dice
        label = next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(heading)), label)
    return Column(label, heading)


def columns_under(headings: list[str]) -> list[Column]:
    """Return the columns under a row of headings. "Nombre" is a Spanish name, but beside a name a French count."""
    columns = [column_under(heading) for heading in headings]
    if sum(column.kind == "name" for column in columns) > 1:
        return [each._replace(kind="count") if each.heading.lower() == "nombre" else each for each in columns]
    return columns


def are_headings(cells: list[str]) -> bool:
    """Whether some cells are two known headings, or "Name" or "Cliché" and then several others."""
    columns = [column_under(cell) for cell in cells if cell]
    if any(not each.rating and (is_rated(each.heading) or DICE_CELL.fullmatch(each.heading)) for each in columns):
        return False
    known = [column.kind for column in columns if column.kind]
    opens_so = len(columns) > 2 and columns[0].kind in ("name", "cliches") and ":" not in columns[0].heading
    return opens_so or (len(known) > 1 and ("name" in known or "cliches" in known))
