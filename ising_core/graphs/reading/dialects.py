"""Ways to type a list of edges that are not quite tables, rewritten as tables."""

import re
from dataclasses import replace

from ising_core.files import File
from ising_core.graphs.reading.listing import AUTO
from ising_core.inputs import IsingError

_DICTIONARY = re.compile(r"[ ,\t]\{(?:'.*)?\}[ \t]*$", re.MULTILINE)
_BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
_ARROW = re.compile(r"(?<=\S) (?:<?(?:--?|–|—)>?|→|↔) (?=\S)")
_DIMACS = re.compile(r"^p [a-z]+ (?=\d+ \d+\s*$)", re.MULTILINE)


def as_plain_rows(file: File, weight: str | None) -> tuple[File, str | None]:
    """The file as a table, and what its weights are then called."""
    text, start = file.text, file.text[:10_000]
    if _DICTIONARY.search(start):
        text, weight = _without_dictionaries(text, weight), weight and AUTO
    elif start.lstrip()[:1] in ("(", "[") and not _BRACKETED.sub("", text).strip("[](), \t\n"):
        text = "\n".join(_BRACKETED.findall(re.sub(r"'([^']*)'", r'"\1"', text)))  # [(0, 1), (1, 2)]
    elif _DIMACS.search(start):  # p edge 3 2, and then e 1 2
        text = re.sub(r"(?m)^c\b", "#", re.sub(r"(?m)^[ea] ", "", _DIMACS.sub("", text)))
    elif _ARROW.search(start) and not re.search(r"[,;\t]", re.sub(r"(?m)^[#%].*|\d,\d", "", start)):
        text = _ARROW.sub(" ", text)  # a -- b
    else:
        return file, weight
    return replace(file, data=text.encode(), encoding=None), weight


def _without_dictionaries(text: str, weight: str | None) -> str:
    """NetworkX ends each line with the edge's attributes as a dictionary. Only the weight is kept."""
    name = weight if weight and weight != AUTO else "weight"
    entry = re.compile(rf"'{re.escape(name)}': (?:np\.\w+\()?([^,)}}]+)")
    absent = "1" if entry.search(text) else ""
    if not absent and name != "weight":
        raise IsingError(f"No edge has the attribute {name!r}. Name one that they have.")

    def cell(match: re.Match[str]) -> str:
        found = entry.search(match[0])
        return match[0][0] + (found[1].strip("'") if found else absent)

    return _DICTIONARY.sub(cell, text)
