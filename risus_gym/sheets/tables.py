"""Tables, as spreadsheets and Markdown give them. Each is read by its cells, and rewritten as the lines of a sheet.

A table has a row for each character, a column for each, or a row for each cliché.
"""

import csv
import re
from collections.abc import Iterator
from itertools import chain, pairwise, repeat, zip_longest
from typing import NamedTuple

from risus_gym.base.text import clean, fold, shorten
from risus_gym.sheets import shapes
from risus_gym.sheets.columns import (
    COUNT_CELL,
    DICE_CELL,
    ROW_NUMBERS,
    Column,
    are_headings,
    column_under,
    columns_under,
)
from risus_gym.sheets.labels import kind_of_label
from risus_gym.sheets.markup import NO_CONTENT, without_markup
from risus_gym.sheets.ratings import is_bare_line, is_rated, refusal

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


def untabled(lines: list[str]) -> tuple[Written, list[str]]:
    """Return the lines of a text with any table among them rewritten, and a warning for each doubtful reading."""
    for delimiter in "\t|;,":
        if any(delimiter in line for line in lines):
            rows, warnings = _without_row_numbers(_rows(lines, delimiter))
            if _is_table(rows, lines, delimiter):
                return list(_rewritten(_upright(rows))), warnings
            if _could_be_a_table(rows):
                doubt = f'Each line was read as a name up to its first "{delimiter}", and not as part of a cliché.'
                return list(_rewritten(rows)), [*warnings, doubt]
    return list(enumerate(lines, 1)), []


def _rows(lines: list[str], delimiter: str, quote: str | None = '"') -> list[Row]:
    """Quotes enclose cells. If they do not pair up, they are taken for text, so that none can swallow a row."""
    lines = [line.rstrip(" ").removeprefix("|") if delimiter == "|" else line.rstrip(" ") for line in lines]
    ended = [f"{line}\n" for line in lines]
    reader = csv.reader(ended, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True)
    rows = []
    start = 1
    try:
        for cells in reader:  # a quoted cell may hold several lines
            if len(cells) > _MOST_CELLS:
                return []
            rows.append(Row(start, [_plain(cell) for cell in cells]))
            start = reader.line_num + 1
    except csv.Error:
        return _rows(lines, delimiter, quote=None) if quote else []
    return rows


def _plain(cell: str) -> str:
    """A cell on one line, with no markup, and with no ".00" after a whole number."""
    text = without_markup(clean(cell.strip().replace("\n", "; ")))
    return re.sub(r"^(\d+)\.00?$", r"\1", text)


def _without_row_numbers(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """A column that counts 1, 2, 3 under a heading such as "Number", or first with none, holds no head counts."""
    header, *body = [row for row in rows if len(row.filled) > 1] or [Row(0, [])]
    places = [place for place, heading in enumerate(header.cells) if ROW_NUMBERS.fullmatch(heading)]
    has_no_headings = len(header.filled) > 2 and not are_headings(header.cells)
    if has_no_headings:
        places, body = [0], [header, *body]
    for place in places:
        numbers = [cell for row in body for cell in row.cells[place : place + 1] if cell]
        told = f"Line {header.number}: column {place + 1} was read as row numbers, and not as head counts."
        if len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]:
            return [_without_cell(row, place) for row in rows], [told]
        if not has_no_headings and column_under(header.cells[place]).kind != "count":
            return rows, [f'{told} For head counts, head it "Count".']
    return rows, []


def _without_cell(row: Row, place: int) -> Row:
    is_a_title = len(row.filled) < 2
    return row if is_a_title else row._replace(cells=row.cells[:place] + row.cells[place + 1 :])


def _is_character(row: Row) -> bool:
    """Whether a row with no header is a name and then clichés, or a rated name and a head count."""
    first, *rest = _with_dice_joined(row.filled) or [""]
    is_bullet = len(first) < 2 or not first[0].isalpha() or (len(first) < 5 and first.endswith((".", ")")))
    if is_bullet or kind_of_label(first) or shapes.other_label(first):
        return False
    if is_rated(first):
        return not is_rated(row.filled[0]) and any(map(COUNT_CELL.fullmatch, rest))
    return any(map(_looks_like_cliches, rest))


def _looks_like_cliches(cell: str) -> bool:
    return shapes.looks_like_list(cell[0].upper() + cell[1:])


def _is_table(rows: list[Row], lines: list[str], delimiter: str) -> bool:
    """With no header, commas and semicolons make a table only as a spreadsheet writes them: tight, or before quotes."""
    if any(are_headings(row.cells) for row in rows):
        return True
    telling = rows[:2] if _is_transposed(rows) else [row for row in rows if _is_character(row)]
    is_loose = any(re.match(' +[^ "]', lines[row.number - 1].partition(delimiter)[2]) for row in telling)
    return bool(telling) and (delimiter in "\t|" or not is_loose)


def _could_be_a_table(rows: list[Row]) -> bool:
    """Lines such as "Odda, Viking (4)" are likelier characters than clichés with commas, if every line is so."""
    filled = [row for row in rows if row.filled]
    return len(filled) > 1 and all(map(_is_character, filled))


def _is_transposed(rows: list[Row]) -> bool:
    """Whether there is a column for each character, with the headings down the side or the names along the top."""
    wide = [row for row in rows if len(row.cells) > 1 and row.filled]
    others = [row for row in rows if row.filled and len(row.cells) == 1]
    if len(wide) < 2 or any(row.number > wide[0].number for row in others):
        return False
    side = [column_under(row.cells[0]).kind for row in wide]
    if side[0] == "name" and "cliches" in side:
        return True
    names, *below = (row.filled for row in wide)
    has_names_on_top = len(names) > 1 and all(map(shapes.looks_like_name, names)) and not are_headings(names)
    return has_names_on_top and len(below[0]) == len(names) and all(is_rated(cell) for row in below for cell in row)


def _upright(rows: list[Row]) -> list[Row]:
    if not _is_transposed(rows):
        return rows
    wide = [row for row in rows if len(row.cells) > 1 and row.filled]
    above = [row for row in rows if row.number < wide[0].number]
    columns = zip_longest(*(row.cells for row in wide), fillvalue="")
    return [*above, *(Row(wide[0].number, list(each)) for each in columns)]


def _rewritten(rows: list[Row]) -> Iterator[tuple[int, str]]:
    """The lines of each character's sheet. Rows with one name go together, and a nameless row joins the one above."""
    header: list[Column] = []
    current: Written = []
    sheets = [current]
    by_name: dict[str, Written] = {}
    for row in rows:
        name_is_a_column = any(column.kind == "name" for column in header)
        if are_headings(row.cells):
            header = columns_under(row.cells)
            lines = []
        elif len(row.cells) < 2 or not row.filled or (len(row.filled) == 1 and not (header or by_name)):
            lines = [" ".join(row.filled)]  # a title, or text around the table
        elif header and not name_is_a_column and len(row.filled) == 1 and not is_rated(row.filled[0]):
            lines = ["", f"Name: {row.filled[0]}"]  # in a row of its own, above its clichés
        elif _is_a_labelled_note(row, header):
            lines = [f"{row.filled[0].rstrip(':')}: {' '.join(row.filled[1:])}"]
        else:
            columns = header or _guessed_columns(row)
            name = _cell(row, columns, "name")
            opens_a_sheet = _is_whole_sheet(row, header) or bool(name and fold(name) not in by_name)
            if opens_a_sheet:
                sheets.append(current := [])
                by_name[fold(name)] = current
            current = by_name[fold(name)] if name else current
            lines = _sheet_lines(row, columns, opens_a_sheet)
        current += [(row.number, line) for line in lines]
    return chain(*sheets)


def _is_a_labelled_note(row: Row, header: list[Column]) -> bool:
    """Whether a row is such as a total, or Lucky Shots. "Hook,Pirate,4" is a character all the same."""
    has_a_cliche = all(_cell(row, header, kind) for kind in ("name", "cliches", "dice"))
    kind = kind_of_label(row.filled[0])
    return kind not in ("", "companion") and not (kind == "prose" and has_a_cliche)


def _is_whole_sheet(row: Row, header: list[Column]) -> bool:
    """Whether a row is a character, whatever name it has. A row with just one cliché may be one of several."""
    if not header:
        return bool(row.cells[0]) and not _is_character(row)
    has_one_column_of_cliches = [column.kind for column in header].count("cliches") == 1
    has_one_cliche = has_one_column_of_cliches and not shapes.lists_several(_cell(row, header, "cliches"))
    return bool(_cell(row, header, "count")) or not has_one_cliche


def _cell(row: Row, columns: list[Column], kind: str) -> str:
    """The first cell of this kind, or "" if it is empty or holds only a dash."""
    cell = next((cell for column, cell in zip(columns, row.cells, strict=False) if column.kind == kind), "")
    return "" if NO_CONTENT.fullmatch(cell) else cell


def _with_dice_joined(cells: list[str]) -> list[str]:
    """Put each number that has a cell of its own after the name before it."""
    joined: list[str] = []
    for cell in cells:
        if joined and DICE_CELL.fullmatch(cell) and not is_rated(joined[-1]):
            joined[-1] += f" {_rating(cell)}"
        else:
            joined.append(cell)
    return joined


def _rating(dice: str, left: str = "") -> str:
    brackets = "[]" if dice.startswith("[") else "()"
    return brackets[0] + (f"{left}/" if left else "") + dice.strip("()[]") + brackets[1]


def _guessed_columns(row: Row) -> list[Column]:
    columns = []
    for before, cell in pairwise(["", *row.cells]):
        if DICE_CELL.fullmatch(cell) and (is_rated(before) or not before):
            raise refusal(row.number, f'"{cell}" could be dice or a head count. Give the table a row of headings.')
        is_name = cell == row.filled[0] and _is_character(row)
        fits = {"count": COUNT_CELL.fullmatch(cell), "dice": DICE_CELL.fullmatch(cell), "name": is_name}
        columns.append(Column(next((kind for kind in fits if fits[kind]), "")))
    return columns


def _sheet_lines(row: Row, columns: list[Column], opens_a_sheet: bool) -> list[str]:
    """A labelled line for each of a row's clichés, and for each of its other cells."""
    name = _cell(row, columns, "name")
    cliches: list[dict[str, str]] = []
    notes = []
    for column, cell in _in_reading_order(row, columns):
        if column.kind in ("dice", "left"):
            if not any(each.kind == "cliches" for each in columns):
                cliches = cliches or [{"name": name}]  # a creature that is its own cliché
            if cliches:
                cliches[-1].setdefault(column.kind, cell)  # any later such column is a total, or the like
        elif not column.kind and is_bare_line(cell):
            raise refusal(row.number, f'"{shorten(cell)}" could be a cliché. Rate it as (3), or head it "Notes".')
        elif column.kind == "cliches" or (not column.kind and _passes_for_a_cliche(cell, column.heading)):
            cliches.append({"name": cell, "dice": column.rating} if column.rating else {"name": cell})
        elif column.kind != "name":
            label = column.heading.rstrip(":") if kind_of_label(column.heading) else "Notes"
            notes.append(f"{_LABELS.get(column.kind, label)}: {cell}")
    # A plain "Clichés:" would start a new character, so only the first line of a sheet has that.
    lines = [f"Other clichés: {_cliche_text(row, cliche)}" for cliche in cliches]
    if not opens_a_sheet:
        return lines + notes
    if not lines:
        raise refusal(row.number, f'"{shorten(row.filled[0])}" has no cliché with a dice rating.')
    return ["", f"Name: {name}" if name else "", lines[0].removeprefix("Other "), *lines[1:], *notes]


def _in_reading_order(row: Row, columns: list[Column]) -> list[tuple[Column, str]]:
    """The cells that are filled. If the table has dice before their clichés, each cliché is moved ahead of its dice."""
    kinds = [column.kind for column in columns if column.kind in ("cliches", "dice")]
    dice_come_first = kinds[:1] == ["dice"] and kinds[-1] == "cliches"
    ordered: list[tuple[Column, str]] = []
    start = 0
    for column, cell in zip(chain(columns, repeat(Column(""))), row.cells, strict=False):
        ordered.insert(start if dice_come_first and column.kind == "cliches" else len(ordered), (column, cell))
        start = len(ordered) if column.kind == "cliches" else start
    return [(column, cell) for column, cell in ordered if not NO_CONTENT.fullmatch(cell)]


def _passes_for_a_cliche(cell: str, heading: str) -> bool:
    """In a column of no known kind: a cell with a rating, or one that looks like a name under no heading at all."""
    return _looks_like_cliches(cell) or (not heading and shapes.looks_like_name(cell))


def _cliche_text(row: Row, cliche: dict[str, str]) -> str:
    name = cliche["name"]
    if not is_rated(name) and (dice := cliche.get("dice") or cliche.get("left")):
        return f"{name} {_rating(dice, cliche.get('left', '') if 'dice' in cliche else '')}"
    if not re.search(r"\d", name):
        raise refusal(row.number, f'the cliché "{shorten(name)}" has no dice rating. Add one, such as (3).')
    return name
