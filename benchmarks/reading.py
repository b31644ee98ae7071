"""Reading graphs beside NetworkX, laying them out, and writing figures and draws."""

import json
import tempfile
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.io import mmread

import ising_core as ic
from benchmarks.timing import cpu_seconds, print_table, verdict
from ising_core.figures.plots import picture_bytes
from ising_core.formats.samples import read_samples, samples_bytes

EDGES, PEER_EDGES = 10**6, 10**5  # NetworkX is timed on a tenth, and so are we, for the ratio

# Each format: what comes first, a node, what lies between, an edge, what comes last, and NetworkX's reader.
FORMATS = {
    "CSV with names": (
        "# source,target,weight\n", "", "", "node {0},node {1},{2}\n", "",
        partial(nx.read_weighted_edgelist, delimiter=","),
    ),
    "White space": ("", "", "", "{0} {1} {2}\n", "", nx.read_weighted_edgelist),
    "Gset": ("{n} {m}\n", "", "", "{0} {1} {2}\n", "", None),
    "Matrix Market": (
        "%%MatrixMarket matrix coordinate real general\n{n} {n} {m}\n", "", "", "{0} {1} {2}\n", "",
        lambda path: nx.from_scipy_sparse_array(mmread(path)),
    ),
    "Pajek": ("*Vertices {n}\n", '{0} "node {0}"\n', "*Edges\n", "{0} {1} {2}\n", "", nx.read_pajek),
    "JSON": (
        '{{"nodes": [', '{{"id": {0}}},\n', '{"id": 0}], "edges": [',
        '{{"source": {0}, "target": {1}, "weight": {2}}},\n', '{"source": 0, "target": 1, "weight": 1}]}',
        lambda path: nx.node_link_graph(json.loads(path.read_text()), multigraph=False),
    ),
    "GraphML": (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        '<key id="w" for="edge" attr.name="weight" attr.type="double"/><graph edgedefault="undirected">',
        '<node id="{0}"/>\n', "", '<edge source="{0}" target="{1}"><data key="w">{2}</data></edge>\n',
        "</graph></graphml>", nx.read_graphml,
    ),
    "GEXF": (
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2"><graph><nodes>', '<node id="{0}"/>\n',
        "</nodes><edges>", '<edge source="{0}" target="{1}" weight="{2}"/>\n', "</edges></graph></gexf>",
        nx.read_gexf,
    ),
    "GML": (
        "graph [\n", 'node [ id {0} label "{0}" ]\n', "", "edge [ source {0} target {1} weight {2} ]\n", "]",
        nx.read_gml,
    ),
}  # fmt: skip


def scale_free(m):
    """About m distinct edges among m / 5 nodes, most of them at a few hubs."""
    ends = (np.random.default_rng(0).random((m, 2)) ** (1, 3) * (m // 5)).astype(int)
    return ic.Graph(m // 5, ends, weights=np.random.default_rng(1).uniform(0.5, 2, m))


def write(path, graph, form):
    first, node, between, edge, last, _ = form
    nodes = map(node.format, range(1, graph.n + 1))
    edges = map(edge.format, *(graph.edges.T + 1).tolist(), graph.weights.round(4).tolist())
    path.write_text("".join([first.format(n=graph.n, m=len(graph.edges)), *nodes, between, *edges, last]))


def reading(path):
    large, small = scale_free(EDGES), scale_free(PEER_EDGES)
    for name, form in FORMATS.items():
        write(path, small, form)
        graph = ic.read_graph(path)
        assert np.isclose(graph.weights.sum(), small.weights.sum(), rtol=1e-4)
        ours = cpu_seconds(partial(ic.read_graph, path))
        ratio = f"{cpu_seconds(partial(form[-1], path)) / ours:.1f}×" if form[-1] else "no reader"
        write(path, large, form)
        seconds = cpu_seconds(partial(ic.read_graph, path))
        yield name, f"{seconds:.2f} s", "5 s", verdict(seconds <= 5), ratio


def laying_out():
    edges = {
        "Scale-free": (10**4, scale_free(5 * 10**4).edges),
        "Star": (10**4, list(nx.star_graph(10**4 - 1).edges)),
        "Path": (10**4, list(nx.path_graph(10**4).edges)),
        "25 grids": (10**4, np.vstack([ic.lattice("square", 20).edges + 400 * i for i in range(25)])),
        "Dense, 2 million edges": (10**4, np.random.default_rng(0).integers(10**4, size=(2 * 10**6, 2))),
        "Sparse random": (10**6, np.random.default_rng(0).integers(10**6, size=(2 * 10**6, 2))),
    }
    for name, (n, pairs) in edges.items():
        seconds = cpu_seconds(partial(getattr, ic.Graph(n, pairs), "positions"))
        yield (
            name,
            f"{n:,}",
            f"{seconds:.2f} s",
            *(("5 s", verdict(seconds <= 5)) if n == 10**4 else ("", "")),
        )


def exporting():
    for side in (16, 128, 1024):
        chain = ic.Chain(ic.Model(ic.lattice("square", side, periodic=True), beta=0.44), rng=0)
        chain.advance(10)
        state = chain.state()
        for kind in ("png", "pdf", "svg"):
            seconds = cpu_seconds(lambda state=state, kind=kind: picture_bytes(ic.plot(state), kind))
            yield f"{kind.upper()} of the {side}² torus", f"{seconds:.2f} s"
    draws = ic.Chain(ic.Model(ic.lattice("square", 32), beta=0.4), rng=0).states(10**4)
    yield "Write 10,000 draws of 32² as CSV", f"{cpu_seconds(lambda: samples_bytes(draws, 'csv')):.2f} s"
    data = samples_bytes(draws, "csv")
    yield "Read them back", f"{cpu_seconds(lambda: read_samples(data, draws.model)):.2f} s"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        header = ["Format", "A million edges", "Target", "Met", "Faster than NetworkX, at 100,000"]
        print_table(header, list(reading(Path(folder, "graph"))), title="Reading a weighted graph")
    print_table(["Graph", "Nodes", "Time", "Target", "Met"], list(laying_out()), title="Layout")
    print_table(["Job", "Time"], list(exporting()), title="Exports")
