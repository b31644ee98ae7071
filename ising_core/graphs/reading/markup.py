"""GraphML and GEXF, of any version and under any namespace, in one pass."""

from collections import defaultdict
from xml.parsers import expat

from ising_core.files import File, damaged
from ising_core.graphs.reading.listing import Listing
from ising_core.graphs.reading.records import Record, Records
from ising_core.inputs import IsingError

_KINDS = {"graphml": "GraphML", "gexf": "GEXF"}
_LABELS = ("NodeLabel", "Label.Text")  # yEd's
_RESERVED = ("id", "source", "target")  # a user's attribute may not replace these


def read_xml(file: File, weight: str | None) -> Listing:
    """The listing of a GraphML or GEXF file."""
    reader = _Reader(file.name)
    with damaged(file.name, "GraphML or GEXF"):
        reader.parser.Parse(file.text.lstrip() if file.encoding else file.data.lstrip(), True)
    records = reader.records
    for owner, items in (("node", records.nodes), ("edge", records.edges)):
        for name, default in reader.defaults[owner].items():
            for item in items:
                item.setdefault(name, default)
    if reader.groups:
        records.notes.append(f"Groups that hold other nodes count as nodes too: there are {reader.groups:,}.")
    return records.listing(weight)


class _Reader:
    """Expat's handlers, which gather nodes and edges with their attributes."""

    def __init__(self, name: str) -> None:
        self.records = Records(name, "")
        self.open: list[Record] = [{}]  # the nodes and edges that the parser is inside
        self.titles: dict[str, dict[str, str]] = defaultdict(dict)  # of attributes, by owner and id
        self.defaults: dict[str, Record] = {"node": {}, "edge": {}}
        self.owner = self.declared = self.wanted = ""
        self.text: list[str] = []
        self.graphs = self.groups = 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.root
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text.append
        self.parser.EntityDeclHandler = lambda *_: self.refuse("it declares an entity. Write the text out")

    def root(self, tag: str, attributes: Record) -> None:
        self.records.kind = _KINDS.get(tag.rpartition(":")[2].lower(), "")
        if not self.records.kind:
            self.refuse(f"<{tag}> starts neither GraphML nor GEXF. Export the graph as one of them")
        self.parser.StartElementHandler = self.start

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "data":
            self.text.clear()
            self.wanted = self.titles[self.owner].get(key := attributes.get("key", ""), key)
        elif tag == "edge":
            self.owner = tag
            self.open.append(attributes)
            self.records.edges.append(attributes)
            self.records.lines.append(self.parser.CurrentLineNumber)
        elif tag == "node":
            self.owner = tag
            self.open.append(attributes)
            self.records.nodes.append(attributes)
        elif tag == "attvalue":
            key = attributes.get("for") or attributes.get("id", "")
            self.open[-1].setdefault(self.titles[self.owner].get(key, key), attributes.get("value"))
        elif ":" in tag:
            self.start(tag.rpartition(":")[2], attributes)
        else:
            self.start_rare(tag, attributes)

    def start_rare(self, tag: str, attributes: Record) -> None:
        if tag in ("position", "Geometry") and "x" not in self.open[-1]:
            for axis, extent in (("x", "width"), ("y", "height")):  # yEd gives a box's corner
                self.open[-1][axis] = (
                    float(attributes.get(axis, "nan")) + float(attributes.get(extent, 0)) / 2
                )
        elif tag == "default" or tag in _LABELS:
            self.text.clear()
        elif tag in ("key", "attribute"):
            key = attributes.get("id", "")
            title = attributes.get("attr.name") or attributes.get("title") or key
            self.declared = f"{title} attribute" if title in _RESERVED else title
            self.owner = attributes.get("for", "all") if tag == "key" else self.owner
            for owner in self.owners():
                self.titles[owner][key] = self.declared
        elif tag == "attributes":
            self.owner = attributes.get("class", "node")
        elif tag in ("graph", "nodes") and len(self.open) > 1:
            self.groups += 1
        elif tag == "graph":
            self.graphs += 1
            if self.graphs > 1:
                self.refuse("a second graph starts. Keep one to a file")
        elif tag == "hyperedge":
            self.refuse("a hyperedge is no pair of nodes. Replace it with edges")

    def end(self, tag: str) -> None:
        if tag == "data":
            if text := "".join(self.text).strip():
                self.open[-1][self.wanted] = text
        elif tag in ("edge", "node"):
            self.open.pop()
            self.text.clear()
            self.owner = "node"
        elif ":" in tag:
            self.end(tag.rpartition(":")[2])
        elif tag == "default":
            for owner in self.owners():
                self.defaults[owner][self.declared] = "".join(self.text).strip()
        elif tag in _LABELS and (text := "".join(self.text).strip()):
            self.open[-1].setdefault("label", text)

    def owners(self) -> list[str]:
        return [owner for owner in self.defaults if self.owner in (owner, "all")]

    def refuse(self, fault: str) -> None:
        raise IsingError(f"Line {self.parser.CurrentLineNumber:,} of {self.records.name}: {fault}.")
