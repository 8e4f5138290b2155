"""Tables, as spreadsheets and Markdown give them. Each is read by its cells, and rewritten as the lines of a sheet.

A table has a row for each character, a column for each, or a row for each cliché.
"""

import csv
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from risus_gym.base.text import clean, shorten
from risus_gym.sheets import shapes
from risus_gym.sheets.labels import kind_of_label
from risus_gym.sheets.markup import NO_CONTENT, without_markup
from risus_gym.sheets.ratings import is_bare_line, is_rated, refusal
from risus_gym.sheets.words import words

_COLUMNS = {kind: re.compile(rf"\b{words(f'{kind}_column')}(?!\w)", re.I) for kind in ("left", "dice")}
_ONLY_COLUMNS = {kind: re.compile(words(f"{kind}_column"), re.I) for kind in ("name", "count")}
_CLICHE = re.compile(words("cliches"), re.I)
_DICE = re.compile(r"[(\[]?(?:\d+ ?/ ?)?\d+(?:d\d*)?[)\]]?", re.I)
_COUNT = re.compile(r"[x×] ?\d+", re.I)
_MOST_CELLS = 1000  # in a row
_LABELS = {"count": "Count", "lucky": "Lucky Shots", "questing": "Questing Dice"}

Written = list[tuple[int, str]]  # lines of text, each after the number of the line that it comes from


class Row(NamedTuple):
    """One row of a table, or one line of the text around it."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if not NO_CONTENT.fullmatch(cell)]


def untabled(lines: list[str]) -> Written:
    """Return the lines of a text, with any table among them rewritten."""
    for delimiter in "\t|;,":
        if any(delimiter in line for line in lines) and _is_table(rows := _rows(lines, delimiter), lines, delimiter):
            return list(_rewritten(_upright(rows)))
    return list(enumerate(lines, 1))


def _rows(lines: list[str], delimiter: str) -> list[Row]:
    if delimiter == "|":
        lines = [line.strip().removeprefix("|") for line in lines]
    reader = csv.reader([f"{line}\n" for line in lines], delimiter=delimiter)
    rows = []
    start = 1
    try:
        for cells in reader:  # a quoted cell may hold several lines
            if len(cells) > _MOST_CELLS:
                return []
            rows.append(Row(start, [without_markup(clean(cell.strip().replace("\n", "; "))) for cell in cells]))
            start = reader.line_num + 1
    except csv.Error:
        return []
    return rows


def _column(heading: str) -> str:
    """The kind of column under a heading: a kind of label, "dice" or "left". It is "" for any other heading."""
    if is_rated(heading) or ":" in heading.rstrip(":") or heading.count(" ") > 2:
        return ""
    if (label := kind_of_label(heading)) not in ("", "prose", "weapon", "extra"):
        return label
    kinds = [kind for kind, pattern in _COLUMNS.items() if pattern.search(heading)]
    kinds += [kind for kind, pattern in _ONLY_COLUMNS.items() if pattern.fullmatch(heading)]
    if label in ("weapon", "extra") or not kinds:
        return label or ("cliches" if _CLICHE.search(heading) else "")
    return kinds[0]


def _are_headings(cells: list[str]) -> bool:
    kinds = [_column(cell) for cell in cells]
    return _has_no_dice(cells) and bool({"name", "cliches"} & set(kinds)) and sum(map(bool, kinds)) > 1


def _is_header(row: Row) -> bool:
    """Whether a row has two known headings, or "Name" or "Cliché" and then several others."""
    opens_so = len(row.filled) > 2 and _column(row.filled[0]) in ("name", "cliches") and ":" not in row.filled[0]
    return _are_headings(row.cells) or (opens_so and _has_no_dice(row.cells))


def _has_no_dice(cells: list[str]) -> bool:
    return not any(is_rated(cell) or _DICE.fullmatch(cell) for cell in cells)


def _is_character(row: Row) -> bool:
    """Whether a row with no header is a name and then clichés, or a rated name and a head count."""
    first, *rest = _with_dice_joined(row.filled) or [""]
    is_bullet = len(first) < 2 or not first[0].isalpha() or (len(first) < 5 and first.endswith((".", ")")))
    if is_bullet or kind_of_label(first) or shapes.other_label(first):
        return False
    if is_rated(first):
        return not is_rated(row.filled[0]) and any(map(_COUNT.fullmatch, rest))
    return any(map(_looks_like_cliches, rest))


def _looks_like_cliches(cell: str) -> bool:
    return shapes.looks_like_list(cell[0].upper() + cell[1:])


def _is_table(rows: list[Row], lines: list[str], delimiter: str) -> bool:
    """Commas and semicolons are common in any text, so with no header they have to be laid out as a table's are."""
    if any(map(_is_header, rows)):
        return True
    if _is_transposed(rows) and (delimiter in "\t|" or not any(f"{delimiter} " in line for line in lines[:2])):
        return True
    characters = [row for row in rows if _is_character(row)]
    if delimiter in "\t|" or not characters:
        return bool(characters)
    are_tight = not any(lines[row.number - 1].partition(delimiter)[2].startswith(" ") for row in characters)
    return are_tight or len(characters) == sum(bool(row.filled) for row in rows) > 1


def _is_transposed(rows: list[Row]) -> bool:
    """Whether there is a column for each character, with the headings down the side or the names along the top."""
    wide = [row for row in rows if len(row.cells) > 1 and row.filled]
    others = [row for row in rows if row.filled and len(row.cells) == 1]
    if len(wide) < 2 or _are_headings(wide[0].cells) or any(row.number > wide[0].number for row in others):
        return False
    if _are_headings([row.cells[0] for row in wide]):
        return _column(wide[0].cells[0]) == "name"
    names, *below = (row.filled for row in wide)
    has_names_on_top = len(names) > 1 and all(map(shapes.looks_like_name, names))
    return has_names_on_top and len(below[0]) == len(names) and all(is_rated(cell) for row in below for cell in row)


def _upright(rows: list[Row]) -> list[Row]:
    if not _is_transposed(rows):
        return rows
    wide = [row for row in rows if len(row.cells) > 1 and row.filled]
    columns = zip_longest(*(row.cells for row in wide), fillvalue="")
    return [
        *(row for row in rows if row.number < wide[0].number),
        *(Row(wide[0].number, list(each)) for each in columns),
    ]


def _rewritten(rows: list[Row]) -> Iterator[tuple[int, str]]:
    header: list[str] = []
    last_name = ""  # of the character above
    for row in rows:
        is_around_the_table = len(row.cells) < 2 or not row.filled
        is_title = len(row.filled) == 1 and not (header or last_name)
        if _is_header(row):
            header = row.cells
            lines = []
        elif is_around_the_table or is_title:
            lines = [" ".join(row.filled)]
        elif kind_of_label(row.filled[0]) not in ("", "companion"):  # such as a total, or Lucky Shots
            lines = [f"{row.filled[0].rstrip(':')}: {' '.join(row.filled[1:])}"]
        else:
            headings = header or _guessed_header(row)
            is_new = _starts_a_character(row, header, last_name)
            lines = _one_character(row, headings) if is_new else _more_cliches(row, headings)
            last_name = _name_in(row, headings) or last_name
        yield from ((row.number, line) for line in lines)


def _starts_a_character(row: Row, header: list[str], last_name: str) -> bool:
    """Otherwise the row has more clichés for the one above, whose name is repeated, left blank or over the table."""
    if not header:
        return row.filled[0] != last_name if _is_character(row) else bool(row.cells[0]) or not last_name
    kinds = [_column(heading) for heading in header]
    has_count = any(cell for kind, cell in zip(kinds, row.cells, strict=False) if kind == "count")
    if has_count or kinds.count("cliches") != 1:
        return True
    return "name" in kinds and (not last_name or _name_in(row, header) not in ("", last_name))


def _name_in(row: Row, header: list[str]) -> str:
    return next((cell for heading, cell in zip(header, row.cells, strict=False) if _column(heading) == "name"), "")


def _with_dice_joined(cells: list[str]) -> list[str]:
    """Put each number that has a cell of its own after the name before it."""
    joined: list[str] = []
    for cell in cells:
        if joined and _DICE.fullmatch(cell) and not is_rated(joined[-1]):
            joined[-1] += f" {_rating(cell)}"
        else:
            joined.append(cell)
    return joined


def _rating(dice: str, left: str = "") -> str:
    brackets = "[]" if dice.startswith("[") else "()"
    return brackets[0] + (f"{left}/" if left else "") + dice.strip("()[]") + brackets[1]


def _guessed_header(row: Row) -> list[str]:
    header: list[str] = []
    for above, cell in zip(["", *row.cells], row.cells, strict=False):
        if _COUNT.fullmatch(cell):
            header.append("Count")
        elif _DICE.fullmatch(cell) and (is_rated(above) or not above):
            raise refusal(row.number, f'"{cell}" could be dice or a head count. Give the table a row of headings.')
        elif _DICE.fullmatch(cell):
            header.append("Dice")
        else:
            header.append("Name" if cell and cell == row.filled[0] and _is_character(row) else "")
    return header


def _cliches_and_notes(row: Row, header: list[str]) -> tuple[list[str], list[str]]:
    """A row's clichés with their ratings, and a labelled line for each of its other cells but the name."""
    cliches: list[dict[str, str]] = []
    notes = []
    for heading, cell in zip_longest(header, row.cells, fillvalue=""):
        kind = _column(heading)
        if kind == "name" or NO_CONTENT.fullmatch(cell):
            continue
        if kind in ("dice", "left"):
            if not cliches and "cliches" not in map(_column, header):
                cliches.append({"name": _name_in(row, header)})  # a creature that is its own cliché
            if cliches and not is_rated(cliches[-1]["name"]):
                cliches[-1].setdefault(kind, cell)  # any later such column is a total, or the like
        elif not kind and is_bare_line(cell):
            raise refusal(
                row.number, f'"{shorten(cell)}" could be a cliché. Write (3) for a rating, or head it "Notes".'
            )
        elif kind == "cliches" or (not kind and _passes_for_a_cliche(cell, heading)):
            cliches.append({"name": cell})
        else:
            label = heading.rstrip(":") if kind_of_label(heading) else "Notes"
            notes.append(f"{_LABELS.get(kind, label)}: {cell}")
    return [_cliche_text(row, cliche) for cliche in cliches], notes


def _passes_for_a_cliche(cell: str, heading: str) -> bool:
    """In a column of no known kind: a cell with a rating, or one that looks like a name under no heading at all."""
    return _looks_like_cliches(cell) or (not heading and shapes.looks_like_name(cell))


def _cliche_text(row: Row, cliche: dict[str, str]) -> str:
    name = cliche["name"]
    if dice := cliche.get("dice") or cliche.get("left"):
        return f"{name} {_rating(dice, cliche.get('left', '') if 'dice' in cliche else '')}"
    if not re.search(r"\d", name):
        raise refusal(row.number, f'the cliché "{shorten(name)}" has no dice rating. Add one, such as (3).')
    return name


def _more_cliches(row: Row, header: list[str]) -> list[str]:
    first = row.filled[0]
    if len(row.filled) == 1 and not is_rated(first) and "name" not in map(_column, header):
        return ["", f"Name: {first}"]  # a name in a row of its own, above its clichés
    cliches, notes = _cliches_and_notes(row, header)
    return [*(f"Other clichés: {cliche}" for cliche in cliches), *notes]


def _one_character(row: Row, header: list[str]) -> list[str]:
    cliches, notes = _cliches_and_notes(row, header)
    if not cliches:
        raise refusal(row.number, f'"{shorten(row.filled[0])}" has no cliché with a dice rating.')
    first, *others = cliches
    further = [f"Other clichés: {cliche}" for cliche in others]
    name = _name_in(row, header)
    return ["", f"Name: {name}" if name else "", f"Clichés: {first}", *further, *notes]
