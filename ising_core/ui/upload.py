"""The sidebar's box for a viewer's own file: upload or paste, choose, and see what was read."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from ising_core.files import File, read_file
from ising_core.graphs.graph import Graph
from ising_core.graphs.reading import AUTO, FORMATS, REPEATED, Ambiguous, Listing, read_listing
from ising_core.graphs.recipes import Recipe, largest_beta
from ising_core.inputs import IsingError
from ising_core.ui.session import Session
from ising_core.ui.text import plain, show_problem
from ising_core.ui.widgets import bound

_ENCODINGS = {None: "Unicode", "cp1252": "Western", "cp1250": "Central European", "cp1251": "Cyrillic"}
_ENCODINGS |= {"gb18030": "Chinese", "cp932": "Japanese", "cp949": "Korean"}
_KINDS = (
    "An edge list or a matrix (CSV, TSV, text, xlsx), GraphML, GEXF, GML, Pajek, Matrix Market, "
    "JSON or Gset, gzipped or not."
)
_HEADERS = {None: "Automatic", True: "A header", False: "An edge"}
_OF_LISTING = ("weight", "format", "header", "encoding")


@dataclass
class Upload:
    """What a viewer brought and chose. It outlives the widgets, which Streamlit forgets on another page."""

    file: tuple[str, bytes] | None = None
    nodes: tuple[str, bytes] | None = None
    choices: dict[str, Any] = field(default_factory=dict)
    listing: Listing | None = None
    graph: Graph | None = None
    problem: IsingError | None = None
    due: bool = False  # whether there is something new to read
    taken: int = 0  # files so far: each empties the uploaders

    def bring(self, name: str, data: bytes) -> None:
        """Start on another graph's file."""
        self.file, self.choices, self.graph = (name, data), {}, None
        self.bring_nodes(None)

    def bring_nodes(self, nodes: tuple[str, bytes] | None) -> None:
        self.nodes, self.listing, self.due, self.taken = nodes, None, True, self.taken + 1

    def choose(self, option: str, value: Any) -> None:
        self.choices[option], self.due = value, True
        if option in _OF_LISTING:
            self.listing = None

    def read(self) -> Graph:
        """The graph as chosen. The file is parsed again only if a choice calls for it."""
        if self.listing is None:
            options = {name: value for name, value in self.choices.items() if name in _OF_LISTING}
            assert self.file
            self.listing = read_listing(
                self._open(self.file), nodes=self.nodes and self._open(self.nodes), **options
            )
        scale = self.choices.get("scale", 1.0) * (-1 if self.choices.get("negate") else 1)
        return self.listing.graph(scale=scale, repeated=self.choices.get("repeated"))

    def _open(self, brought: tuple[str, bytes]) -> File:
        return read_file(brought[1], name=brought[0], encoding=self.choices.get("encoding"))


def upload(session: Session) -> None:
    """The whole box."""
    box: Upload = st.session_state.setdefault("upload", Upload())
    _uploader(
        "Graph file",
        box,
        box.bring,
        _KINDS,
    )
    row = st.container(horizontal=True, wrap=False, gap="xsmall")
    with row.popover("Paste", width="stretch"), st.form("paste", border=False):
        st.text_area(
            "Edges, a matrix or a file’s text",
            key="pasted",
            height=200,
            placeholder="Ann,Bo,2\nBo,Cy,1\nCy,Di,1\nDi,Ann,-1",
        )
        st.form_submit_button(
            "Read it",
            on_click=lambda: box.bring(
                "the pasted text", st.session_state["pasted"].encode(errors="replace")
            ),
        )
    elsewhere = isinstance(session.setup.source, Recipe) or session.graph is session.drawing.graph
    if box.due or (box.graph and box.graph is not session.graph and elsewhere):
        _show(session, box)
    if box.file:
        with row.popover("Options", width="stretch"):
            _options(box)
        with st.container():  # so that the widgets below keep their places
            _report(session, box)
        if box.problem or box.graph is session.graph:
            _weights(box)


def _uploader(label: str, box: Upload, take: Any, hint: str) -> None:
    def changed() -> None:
        if file := st.session_state.get(key):
            take(file.name, file.getvalue())

    key = f"{label} {box.taken}"
    st.file_uploader(label, key=key, on_change=changed, help=hint)


def _show(session: Session, box: Upload) -> None:
    """Read what is due, and put the graph on the main page."""
    try:
        with st.spinner("Reading…"):
            graph = box.read() if box.due or box.graph is None else box.graph
            same_nodes = box.graph is session.graph
            (session.change if same_nodes else session.open)(source=graph, beta=_fitting_beta(session, graph))
            session.kind, box.graph, box.problem, box.due = "file", graph, None, False
    except IsingError as error:
        box.problem, box.due = error, False
    else:
        st.rerun()


def _fitting_beta(session: Session, graph: Graph) -> float:
    """β as it is, unless these weights put it off the slider or at its very start."""
    beta, most = session.setup.beta, largest_beta(graph)
    return beta if beta == 0 or most / 50 <= beta <= most else float(f"{0.3 * most:.2g}")


def _report(session: Session, box: Upload) -> None:
    if isinstance(doubt := box.problem, Ambiguous):
        st.warning(plain(doubt.doubt))
        for value, label in doubt.choices.items():
            st.button(label, on_click=box.choose, args=(doubt.option, value), width="stretch")
    elif box.problem:
        show_problem(box.problem)
    elif box.graph is session.graph:
        st.caption(plain("\n".join(session.graph.notes)))
    elif box.file:
        st.button(plain(f"Open {box.file[0]} again"), on_click=setattr, args=(box, "due", True))
    if box.problem:
        st.caption("The pictures still show the graph from before.")


def _control(box: Upload, widget: Any, label: str, option: str, default: Any = None, **settings: Any) -> None:
    bound(
        widget, label, box.choices.get(option, default), lambda value: box.choose(option, value), **settings
    )


def _select(box: Upload, label: str, option: str, titles: dict[Any, str], default: Any = None) -> None:
    """A selectbox by titles, since Streamlit takes the value None for no choice."""
    values = {title: value for value, title in titles.items()}
    shown = titles.get(box.choices.get(option, default), titles[default])
    bound(
        st.selectbox,
        label,
        shown,
        lambda title: box.choose(option, values[title]),
        options=list(values),
        index=list(values).index(shown),
    )


def _weights(box: Upload) -> None:
    columns = {name: f"From “{name}”" for name in (box.listing.candidates if box.listing else ())}
    _select(box, "Weights", "weight", {AUTO: "As found", None: "Ignored", **columns}, AUTO)
    row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
    _control(box, row.number_input, "Scale", "scale", 1.0, format="%g", step=0.5)
    _control(box, row.checkbox, "Negate", "negate", False)


def _options(box: Upload) -> None:
    hint = "A row for each node, with the columns node and field, or x and y, or all four."
    _uploader("Node table", box, lambda *brought: box.bring_nodes(brought), hint)
    if box.nodes:
        st.button(plain(f"Remove {box.nodes[0]}"), on_click=box.bring_nodes, args=(None,))
    left, right = st.columns(2)
    with left:
        _select(box, "Read as", "format", {None: "Automatic"} | {kind: kind for kind in FORMATS})
        _select(box, "A pair’s several weights", "repeated", {None: "Ask", **REPEATED})
    with right:
        _select(box, "The first row", "header", _HEADERS)
        _select(box, "Encoding", "encoding", _ENCODINGS)
