"""Lessons: TOML files of stops, each with a link, what to look for, and a question."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ising_core.analysis.facts import FACTS, Facts
from ising_core.files import Source, read_file
from ising_core.formats.links import from_link
from ising_core.formats.saved import require_version
from ising_core.inputs import IsingError, Progress, require_choice, require_count

BUILT_IN = Path(__file__).parents[1] / "lessons"
MAX_BYTES = 10**6
MAX_STOPS = 100
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Stop:
    """``answer`` names facts in braces, such as {energy}, which are computed for the link's model."""

    title: str
    link: str
    look: str
    question: str
    answer: str
    page: str = "worlds"
    view: str = ""

    def computed_answer(self, progress: Progress = None) -> str:
        setup = from_link(self.link)
        facts = Facts(setup.model, setup.method, setup.seed, progress)
        return _PLACEHOLDER.sub(lambda found: re.sub("^-", "−", facts[found[1]]), self.answer)


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    stops: tuple[Stop, ...]


def read_lesson(source: Source) -> Lesson:
    """The lesson in a file. Its links are read when their stops are opened."""
    file = read_file(source)
    try:
        require_count(len(file.data), "The number of bytes in a lesson", most=MAX_BYTES)
        entries = {name.lower(): value for name, value in tomllib.loads(file.text).items()}
        require_version(entries.pop("version", 1))
        stops = entries.pop("stop", None)
        if not isinstance(stops, list) or not 0 < len(stops) <= MAX_STOPS:
            raise IsingError(f"A lesson needs from 1 to {MAX_STOPS} stops, each under a line [[stop]].")
        texts = _texts(entries, "The lesson", ["title"], ["summary"])
        return Lesson(
            texts["title"], texts.get("summary", ""), tuple(map(_stop, stops, range(1, MAX_STOPS + 1)))
        )
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise IsingError(f"{file.name} is not valid TOML: {error}.") from None
    except IsingError as error:
        raise IsingError(f"{file.name}: {error}") from None


def lessons_in(folder: Path) -> list[Lesson]:
    """Every lesson in a folder, in the order of the files' names."""
    return [read_lesson(path) for path in sorted(folder.glob("*.toml"))]


def _stop(entries: Any, number: int) -> Stop:
    stop = Stop(
        **_texts(entries, f"Stop {number}", ["title", "link", "look", "question", "answer"], ["page", "view"])
    )
    for name in _PLACEHOLDER.findall(stop.answer):
        require_choice(name, FACTS, f"fact in stop {number}'s answer,")
    return stop


def _texts(entries: Any, what: str, needed: list[str], optional: list[str]) -> dict[str, str]:
    given = {name.lower(): text for name, text in entries.items()} if isinstance(entries, dict) else {}
    for name, text in given.items():
        require_choice(name, needed + optional, f"entry in {what.lower()},")
        if not isinstance(text, str):
            raise IsingError(f"{what}'s {name} must be text in quotes.")
    if missing := [name for name in needed if name not in given]:
        raise IsingError(f"{what} lacks: {', '.join(missing)}.")
    return {name: " ".join(text.split()) for name, text in given.items()}
