"""From a file to a table: what is a comment, a title, the header and a row."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ising_core.files import Source, read_file
from ising_core.inputs import IsingError
from ising_core.tables.splitting import (
    Rows,
    find_separator,
    require_cells,
    sheet_rows,
    text_rows,
    without_comments,
)
from ising_core.tables.table import Table, is_number, name_lines

TOP = 20  # a title and a header lie within this many rows
_LEFT = 200  # and this many columns are enough to tell them from data


def read_table(
    source: Source, *, header: bool | None = None, sheet: str | None = None, likely: Collection[str] = ()
) -> Table:
    """A table from CSV, TSV, white space or xlsx, gzipped or not, less its comments, title and empty rows.

    Parameters
    ----------
    header
        Whether the first row names the columns. If None, it does where it has words above numbers.
    sheet, likely
        A workbook's sheet, or else lower-case words to expect in its title or its header.

    Examples
    --------
    >>> table = read_table("My data\\nname;p\\n007;0,5\\n")
    >>> table.header, table.cells.tolist(), table.numbers(1), table.lines
    (('name', 'p'), [['007', '0,5']], array([0.5]), array([3]))
    """
    file = read_file(source)
    if file.is_zip:
        rows, notes = sheet_rows(file, sheet, likely)
        table = replace(_gather(rows, file.name), notes=tuple(notes))
    else:
        table = _text_table(file.text, file.name)
    table = table.below(_title_rows(table))
    if header or (header is None and starts_with_words(table)):
        table = table.with_header()
    if not len(table.cells):
        raise IsingError(f"{file.name} has a header and no rows. Add rows below it.")
    return table


def starts_with_words(table: Table) -> bool:
    """Whether the first row has a word above a column of numbers."""
    return _has_words(list(table.cells[0, :_LEFT]), _numeric_columns(table))


def _text_table(text: str, name: str) -> Table:
    text, comments = without_comments(text)
    separator = find_separator(text)
    table = _gather(text_rows(text, separator, name), name)
    above = comments.get(table.lines[0] - 1, "")
    names = above.split(None if separator == " " else separator)
    return replace(
        table,
        separator=separator,
        notes=(f"Took {name_lines(list(comments))} as {'comments' if len(comments) > 1 else 'a comment'}.",)
        if comments
        else (),
        comment=tuple(name.strip().strip('"') for name in names) if above else (),
    )


def _gather(rows: Rows, name: str) -> Table:
    """The rows that hold anything, padded to one width, less the empty columns on either side."""
    flat: list[str] = []
    lines, ends = [], []
    for line, row in rows:
        flat += row
        lines.append(line)
        ends.append(len(flat))
        if not line % 1024:
            require_cells(len(flat), name)
    widths = np.diff(ends, prepend=0).astype(int)
    filled = widths > 0
    shape = (int(filled.sum()), int(widths.max(initial=0)))
    require_cells(shape[0] * shape[1], name)
    cells = np.full(shape, "", object)
    cells[np.arange(shape[1]) < widths[filled, None]] = np.fromiter(map(str.strip, flat), object, len(flat))
    written = cells.astype(bool)
    used_rows, used_columns = written.any(1), np.flatnonzero(written.any(0))
    if not used_rows.any():
        raise IsingError(f"There is nothing to read in {name}: it is empty, or all comments.")
    return Table(
        name, cells[used_rows, used_columns[0] : used_columns[-1] + 1], np.array(lines)[filled][used_rows]
    )


def _title_rows(table: Table) -> int:
    """How many of the first rows are neither the header nor data."""
    rows = table.cells[: 2 * TOP, :_LEFT].tolist()
    extents = (table.width - table.cells[: 2 * TOP, ::-1].astype(bool).argmax(axis=1)).tolist()
    [(usual, _)] = Counter(extents[len(rows) // 2 :]).most_common(1)
    numeric = _numeric_columns(table)
    wordy = [_has_words(row, numeric) for row in rows]
    count = 0
    for i, row in enumerate(rows[: min(TOP, len(rows) - 1)]):
        alone = extents[i] == 1 < usual and not is_number(row[0])
        prose = table.separator == " " and extents[i] > usual and wordy[i]
        header_next = wordy[i + 1] and extents[i + 1] >= usual - 1 and not any(map(is_number, rows[i + 1]))
        set_apart = extents[i] < min(usual, extents[i + 1]) or table.lines[i + 1] > table.lines[i] + 1
        no_data_yet = all(wordy[j] or extents[j] < usual for j in range(i + 1))
        if (count == i and (alone or prose)) or (header_next and set_apart and no_data_yet):
            count = i + 1
    return count


def _numeric_columns(table: Table) -> list[bool]:
    """Which columns hold mostly numbers, judged past any title."""
    sample = table.cells[: 2 * TOP, :_LEFT]
    later = sample[len(sample) // 2 :]
    return [2 * sum(map(is_number, column)) > sum(map(bool, column)) for column in later.T]


def _has_words(row: list[str], numeric: list[bool]) -> bool:
    return any(cell and wanted and not is_number(cell) for cell, wanted in zip(row, numeric, strict=True))
