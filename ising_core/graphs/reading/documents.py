"""GML and node-link JSON."""

import html
import json
import re
import sys
from typing import Any

from ising_core.files import File, damaged
from ising_core.graphs.reading.listing import Listing
from ising_core.graphs.reading.records import Record, Records
from ising_core.inputs import IsingError

_BARE = r"([-+.\w]++)"
_GML = re.compile(
    rf"\s*+(?:edge\s*+\[\s*+source {_BARE}\s++target {_BARE}(?:\s++([a-z]++) {_BARE})?\s*+\]"  # a plain edge
    r'|#.*|([A-Za-z_][\w.-]*+)\s*+("[^"]*"|\[|[^\s\[\]"]+)'  # a comment, or a key and its value or bracket
    r"|(\S))"  # any other mark
)
_SPELLINGS = {"from": "source", "to": "target", "key": "id", "links": "edges", "vertices": "nodes"}
_KEYS = ("source", "target", "id", "nodes", "edges", "graph", "elements", "adjacency")


def read_gml(file: File, weight: str | None) -> Listing:
    """The listing of a GML file, whether or not it has labels or admits to repeated edges."""
    records = Records(file.name, "GML")
    lists = {"node": records.nodes, "edge": records.edges}
    inside: list[Record] = [{}]
    item = inside[0]
    for match in _GML.finditer(file.text):
        source, target, attribute, number, key, value, other = match.groups()
        if source:
            records.edges.append(edge := {"source": source, "target": target})
            if attribute:
                edge[sys.intern(attribute)] = number
        elif value == "[":
            if len(inside) == 2 and key.lower() in lists:
                lists[key.lower()].append(item := {})
            elif len(inside) == 1 and records.nodes and key.lower() == "graph":
                raise _gml_error(file, match.end(), "a second graph starts. Keep one to a file")
            else:
                item = item if key == "graphics" else {}  # which holds a node's x and y
            inside.append(item)
        elif value:
            if len(inside) == 3 or key in ("x", "y"):
                item[key.lower()] = html.unescape(value[1:-1]) if value[0] == '"' else value
        elif other == "]" and len(inside) > 1:
            inside.pop()
            item = inside[-1]
        elif other:
            raise _gml_error(file, match.end(), f"{other!r} is not where GML allows it. Mend the line")
    if len(inside) > 1:
        raise _gml_error(file, len(file.text), "the file ends inside a bracket. Check that it is whole")
    return records.listing(weight)


def _gml_error(file: File, position: int, fault: str) -> IsingError:
    line = file.text.count("\n", 0, position) + 1
    return IsingError(f"Line {line:,} of {file.name}: {fault}.")


def read_json(file: File, weight: str | None) -> Listing:
    """The listing of node-link JSON, as NetworkX, d3, Cytoscape, vis.js and graphology write it."""
    with damaged(file.name, "JSON"):
        document = json.loads(re.sub(r"\n[ \t]*(//|```).*", "\n", "\n" + file.text)[1:])  # less comments
    nodes, edges = _lists(document, file.name)
    records = Records(file.name, "node-link JSON", [_node(node) for node in nodes])
    for number, edge in enumerate(edges, 1):
        if not isinstance(edge, dict):
            raise IsingError(f'Edge number {number:,} of {file.name} must be {{"source": …, "target": …}}.')
        records.edges.append(edge if "source" in edge and "attributes" not in edge else _flat(edge))
    types = {type(edge.get(end)) for end in ("source", "target") for edge in records.edges}
    # d3's edges may count the nodes from 0 instead of naming them.
    numbered = any(str(node.get("id")).lstrip("-").isdigit() for node in records.nodes)
    by_position = not numbered and types <= {int, float}
    for place, node in enumerate(records.nodes):
        if by_position:
            node.setdefault("name", node.get("id"))
        node["id"] = place if by_position else _identity(node)
    if types not in ({str}, {int}):
        for edge in records.edges:
            edge["source"], edge["target"] = _identity(edge.get("source")), _identity(edge.get("target"))
    return records.listing(weight)


def _lists(document: Any, name: str) -> tuple[list[Any], list[Any]]:
    """The nodes and the edges, wherever the writer put them."""
    if isinstance(document, list):
        document = {"edges": document}
    parts = _respelled(document) if isinstance(document, dict) else {}
    if "edges" not in parts and (inner := parts.get("elements") or parts.get("graph")):
        return _lists(inner, name)
    nodes, edges = parts.get("nodes", []), parts.get("edges")
    if isinstance(nodes, dict):
        nodes = [{**_node(node), "id": key} for key, node in nodes.items()]
    if not isinstance(nodes, list) or not isinstance(edges, list):
        raise IsingError(f'{name} is JSON, but no graph: it needs a list of "links" or "edges".')
    return nodes, edges


def _respelled(item: Record) -> Record:
    usual = {key: _SPELLINGS.get(key.lower(), key.lower()) for key in item}
    return {usual[key] if usual[key] in _KEYS and usual[key] not in item else key: item[key] for key in item}


def _flat(item: Record) -> Record:
    """An item with the attributes that some writers nest."""
    for key in ("data", "attributes", "metadata", "position"):
        if isinstance(item.get(key), dict):
            item = item[key] | {name: value for name, value in item.items() if name != key}
    return _respelled(item)


def _node(node: Any) -> Record:
    flat = _flat(node) if isinstance(node, dict) else {"id": node}
    if isinstance(place := flat.get("pos"), list) and len(place) == 2:
        flat["x"], flat["y"] = place
    return flat


def _identity(value: Any) -> str | None:
    """A node, or an edge's end, as text. d3 replaces an end with its node once it has run."""
    if isinstance(value, dict):
        value = next((value[key] for key in ("id", "name", "label", "index") if key in value), None)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value)
