"""Text, or a workbook's sheet, split into rows of cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

from ising_core.files import File, damaged
from ising_core.inputs import IsingError
from ising_core.tables.table import is_number, name_key

Rows: TypeAlias = Iterable[tuple[int, list[str]]]  # each with its line

MAX_CELLS = 50_000_000
# A spreadsheet's #N/A or #REF! is a cell, not a comment.
_COMMENT = re.compile(r"^[ \t]*(?:#(?!N/A|[A-Z/0]+[!?])|%|//|```|sep=.$).*", re.MULTILINE)
# Where a second cell starts with #, as in a network of hashtags, # starts a comment only before a space.
_HASHTAG = re.compile(r"^#?[^\s#%,;]+(?:[,;\t] ?| (?=#\S+(?: \S+)?$))#\w", re.MULTILINE)
_SPACED_COMMENT = re.compile(r"^[ \t]*(?:[#%](?!\w)|//|```|sep=.$).*", re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"(?<=\s)[-+−]?\d+,\d+(?:[eE][-+]?\d+)?(?!\S)")


def without_comments(text: str) -> tuple[str, dict[int, str]]:
    """The text with its comments blanked, and each comment by its line."""
    comments: dict[int, str] = {}
    line, position = 1, 0

    def blank(match: re.Match[str]) -> str:
        nonlocal line, position
        line, position = line + text.count("\n", position, match.start()), match.start()
        comments[line] = match[0].lstrip("#%/ \t")
        return ""

    pattern = _SPACED_COMMENT if _HASHTAG.search(text[:100_000]) else _COMMENT
    return pattern.sub(blank, text), comments


def find_separator(text: str) -> str:
    """The mark that most of the first lines hold outside quotes, or a space for any white space."""
    sample = re.sub(r'"[^"]*"|[ \t]#[ \t].*', "0", text[:1_000_000])
    lines = list(islice(filter(None, map(str.strip, sample.split("\n"))), 200))
    later = lines[len(lines) // 2 :]  # past any title
    marks = [mark for mark in "\t;,|" if 2 * sum(mark in line for line in later) >= max(len(later), 1)]
    if not any("," in _DECIMAL_COMMA.sub("", line) for line in later) and all(
        ", " not in line for line in later
    ):
        marks = [mark for mark in marks if mark != "," or _names_columns(lines[0])]
    if all(" " in line and all(map(is_number, line.split())) for line in later):
        marks = [mark for mark in marks if mark != "\t"]  # numbers set apart by both tabs and spaces
    return max(marks, key=lambda mark: sum(mark in line for line in lines), default=" ")


def _names_columns(line: str) -> bool:
    return "," in _DECIMAL_COMMA.sub("", line) and ", " not in line


def text_rows(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """The rows of a text, with quotes as in CSV."""
    require_cells(text.count(separator) + text.count("\n") if separator != " " else 0, name)
    if separator == " ":
        text = re.sub(r"[ \t]#[ \t][^\"\n]*$", "", text, flags=re.MULTILINE) if "#" in text else text
        if '"' not in text:
            yield from enumerate(map(str.split, text.split("\n")), 1)
            return
        text = "\n".join(line.strip() for line in text.replace("\t", " ").split("\n"))
    elif '"' in text:
        text = re.sub(rf'(?<=") +(?=[{separator}\n]|\Z)', "", text)  # space after a closing quote
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise IsingError(
            f'Line {line:,} of {name} has a quote (") that does not close at the end of its cell. '
            "Close it, or double it inside a quoted cell."
        ) from None


def sheet_rows(file: File, sheet: str | None, likely: Collection[str]) -> tuple[Rows, list[str]]:
    """The rows of one sheet of a workbook, and a note of which."""
    import openpyxl  # slow to import

    if "xl/workbook.xml" not in file.members():
        raise IsingError(f"{file.name} is an archive, but no xlsx workbook. Unpack it, or save it as xlsx.")
    with damaged(file.name, "xlsx"):
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        sheets = {page.title: page for page in book.worksheets}
        for page in sheets.values():
            page.reset_dimensions()  # some programs state a wrong size
        if sheet is not None and sheet not in sheets:
            raise IsingError(f"{file.name} has no sheet {sheet!r}. Choose from: {', '.join(sheets)}.")
        title = sheet or max(sheets, key=lambda title: _promise(sheets[title], likely))
    notes = [f"Read the sheet {title!r}, of {', '.join(map(repr, sheets))}."] if len(sheets) > 1 else []
    return _cells(sheets[title], file.name), notes


def require_cells(count: int, name: str) -> None:
    """Refuse a table that is past the limit."""
    if count > MAX_CELLS:
        raise IsingError(f"{name} has more cells than the limit of {MAX_CELLS:,}. Use a part of it.")


def _promise(page: Any, likely: Collection[str]) -> tuple[bool, bool, int]:
    """How much a sheet looks like the one wanted: by its title, by its header, and by being a table."""
    rows = [[str(cell) for cell in row if cell is not None] for row in islice(page.values, 20)]
    headed = any(name_key(cell) in likely for row in rows for cell in row)
    return name_key(page.title) in likely, headed, min(sum(len(row) > 1 for row in rows), 3)


def _cells(page: Any, name: str) -> Rows:
    with damaged(name, "xlsx"):
        for line, row in enumerate(page.values, 1):
            yield line, ["" if cell is None else unicodedata.normalize("NFC", str(cell)) for cell in row]
