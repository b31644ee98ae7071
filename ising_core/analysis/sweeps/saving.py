"""A table as CSV, with the settings that made it. The file is whole at every moment, so a run can resume."""

import csv
import io
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ising_core.analysis.sweeps.tasks import Row
from ising_core.inputs import IsingError

FORMAT, VERSION = "ising-worlds sweep", 1
_ELSEWHERE = "It was left as it is. Choose another file, or delete this one."


def to_csv(table: pd.DataFrame, settings: Mapping[str, Any]) -> str:
    """Plain CSV, whose last column holds the settings as JSON, in the first row only."""
    return _text(list(table.columns), [_line(row) for row in table.itertuples(index=False)], settings)


def read_sweep(path: str | Path) -> pd.DataFrame:
    """A saved table, with its settings in ``attrs["settings"]``."""
    try:
        table = pd.read_csv(path, dtype={"problem": str}, encoding="utf-8-sig")
        settings = json.loads(table.pop("settings").dropna().iloc[0])
        ours, version = settings.pop("format") == FORMAT, int(settings.pop("version"))
    except (ValueError, LookupError, TypeError, AttributeError):
        ours = False
    if not ours:
        raise IsingError(f"{path} is not a table that a sweep saved. {_ELSEWHERE}")
    if version > VERSION:
        raise IsingError(f"{path} was saved in format {version}, by a later release. Upgrade Ising Worlds.")
    if "problem" in table:
        table["problem"] = table["problem"].fillna("")
    table.attrs["settings"] = settings
    return table


class SavedTable:
    """A file that takes results of these settings, and of no others."""

    def __init__(self, path: str | Path, settings: Mapping[str, Any]) -> None:
        self.path, self.settings = Path(path).resolve(), json.loads(json.dumps(settings))
        self._draft = self.path.with_name(f".{self.path.name}.{os.getpid()}.part")
        self._stamp: tuple[int, int] | None = None
        self._lines: dict[int, tuple[Row, str]] = {}
        try:
            self._draft.touch()  # better to learn now than after the first point
            self._draft.unlink()
        except OSError as error:
            raise IsingError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None

    def read(self, columns: list[str] | None = None) -> list[Row]:
        """The rows that are there already. They must have these columns, if any are named."""
        self._stamp = self._look()
        if not self._stamp:
            return []
        table = read_sweep(self.path)
        theirs = table.attrs["settings"]
        for name in self.settings | theirs:
            if (old := theirs.get(name)) != (new := self.settings.get(name)):
                raise IsingError(
                    f"{self.path} holds results of other settings: {name} is {old!s:.80} there, "
                    f"and {new!s:.80} now. {_ELSEWHERE}"
                )
        if columns and (list(table) != columns or table[columns[-1]].isna().any()):
            raise IsingError(
                f"{self.path} has been edited or cut short, so it cannot be resumed. {_ELSEWHERE}"
            )
        return table.to_dict("records")

    def write(self, columns: list[str], rows: Iterable[Row]) -> None:
        """Replace the file in one step."""
        if self._look() != self._stamp:  # someone else has written it meanwhile
            self.read()
        # A row is turned into text once, however many times it is saved.
        self._lines = {
            id(row): self._lines.get(id(row)) or (row, _line(row[name] for name in columns)) for row in rows
        }
        try:
            with self._draft.open("w", encoding="utf-8", newline="") as file:
                file.write(_text(columns, [line for _, line in self._lines.values()], self.settings))
                file.flush()
                os.fsync(file.fileno())
            self._draft.replace(self.path)
        finally:
            self._draft.unlink(missing_ok=True)
        self._stamp = self._look()

    def _look(self) -> tuple[int, int] | None:
        if self.path.exists() and not self.path.is_file():
            raise IsingError(f"{self.path} is not an ordinary file. Name one, such as sweep.csv.")
        status = self.path.stat() if self.path.exists() else None
        return (status.st_mtime_ns, status.st_size) if status and status.st_size else None


def _text(columns: list[str], lines: list[str], settings: Mapping[str, Any]) -> str:
    stamp = _line([json.dumps({"format": FORMAT, "version": VERSION, **settings})])
    rows = (f"{line},{'' if k else stamp}\n" for k, line in enumerate(lines))
    return "".join([_line([*columns, "settings"]), "\n", *rows])


def _line(cells: Iterable[Any]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow("" if cell != cell else cell for cell in cells)
    return text.getvalue()
