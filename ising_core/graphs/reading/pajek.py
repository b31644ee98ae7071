"""Pajek's .net files: vertices, then edges and arcs as pairs, as lists or as a matrix."""

import re

from ising_core.files import File
from ising_core.graphs.reading.listing import Listing
from ising_core.graphs.reading.records import Record, Records
from ising_core.inputs import IsingError, require_count
from ising_core.tables import as_number, is_number

MAX_VERTICES = 2**21  # one short line can ask for any number, and each takes memory
_WORD = re.compile(r'"((?:\\"|[^"])*)"|(\S+)')
_PAIRS = ("*edges", "*arcs")
_SECTIONS = ("*network", "*vertices", *_PAIRS, "*edgeslist", "*arcslist", "*matrix")
_EXTRAS = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")  # in a project file


def read_pajek(file: File, weight: str | None) -> Listing:
    """The listing of a Pajek network."""
    records = Records(file.name, "Pajek")
    section, row = "", 0
    for line, text in enumerate(file.text.split("\n"), 1):
        words = [a.replace('\\"', '"') or b for a, b in _WORD.findall(text)] if '"' in text else text.split()
        if not words or words[0][0] in "%#":
            continue
        try:
            if words[0][0] == "*":
                section, row = words[0].lower(), 0
                if section in _EXTRAS:
                    records.notes.append(f"Left out {words[0]} and all after it, from line {line}.")
                    break
                _open(records, section, words)
            elif section == "*vertices":
                _vertex(records.nodes, words)
            elif section in _PAIRS and len(words) == 3 and words[0][-1] != ":":  # the usual line, quickly
                records.edges.append({"source": words[0], "target": words[1], "weight": words[2]})
                records.lines.append(line)
            else:
                row += 1
                edges = _edges(section, words, row, len(records.nodes))
                records.edges += edges
                records.lines += [line] * len(edges)
        except IsingError as error:
            raise IsingError(f"Line {line:,} of {file.name}: {error}") from None
    return records.listing(weight)


def _open(records: Records, section: str, words: list[str]) -> None:
    if section not in _SECTIONS:
        raise IsingError(f"Pajek has no section {words[0]!r:.40}. Mend it, or remove it.")
    if section == "*vertices":
        if records.nodes or len(words) < 2 or not re.fullmatch(r"[0-9]{1,18}", words[1]):
            raise IsingError("*Vertices must come once, with the number of nodes after it.")
        require_count(int(words[1]), "The number of vertices", most=MAX_VERTICES)
        records.nodes = [{"id": str(number)} for number in range(1, int(words[1]) + 1)]


def _vertex(nodes: list[Record], words: list[str]) -> None:
    number = as_number(words[0])
    if not 1 <= number <= len(nodes) or number % 1:
        raise IsingError(f"a vertex starts with its number, from 1 to {len(nodes):,}, not {words[0]!r:.40}.")
    node = nodes[int(number) - 1]
    if len(node) > 1:
        raise IsingError(f"vertex {words[0]} is listed twice. Is the line *Edges missing?")
    node.update(zip(("label", "x", "y"), words[1:], strict=False))


def _edges(section: str, words: list[str], row: int, n: int) -> list[Record]:
    if section in _PAIRS:
        words = words[1:] if words[0][-1] == ":" else words  # the number of a relation
        styled = len(words) > 3 and not is_number(words[2])  # such as "c Blue", with no weight before it
        return [dict(zip(("source", "target", "weight"), words[:2] if styled else words, strict=False))]
    if section in ("*edgeslist", "*arcslist"):
        return [{"source": words[0], "target": other} for other in words[1:]]
    if section != "*matrix" or len(words) != n:
        raise IsingError("this is no vertex, no edge and no whole row of a matrix. Mend it, or remove it.")
    cells = enumerate(words, 1)
    return [{"source": str(row), "target": str(j), "weight": cell} for j, cell in cells if as_number(cell)]
