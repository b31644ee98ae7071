import contextlib
import gzip
import io
import json
import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import mmwrite
from scipy.spatial.distance import pdist

from ising_core import Graph, IsingError, lattice, named_graph, read_graph
from ising_core.graphs.reading import Ambiguous

PATH = {"a–b": 0.5, "b–c": -2}
NUMBERED = {"1–2": 0.5, "2–3": -2}
GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="y">
<key id="d0" for="edge" attr.name="Weight" attr.type="int"><default>0.5</default></key>
<key id="d1" for="node" yfiles.type="nodegraphics"/><graph edgedefault="directed">
<node id="n0"><data key="d1"><y:Geometry x="0" y="0" width="2" height="2"/>
<y:NodeLabel>a<y:LabelModel/></y:NodeLabel></data></node>
<node id="n1"><data key="d1"><y:Geometry x="5" y="1"/><y:NodeLabel>b</y:NodeLabel></data>
<graph><node id="n1::n0"><data key="d1"><y:Geometry x="3" y="4"/><y:NodeLabel>c</y:NodeLabel></data></node>
</graph></node><edge source="n0" target="n1"/><edge source="n1" target="n0"/>
<edge source="n1" target="n1::n0"><data key="d0">-2.0</data></edge></graph></graphml>"""
GEXF = """<?xml version="1.0"?>
<gexf version="1.3" xmlns="http://gexf.net/1.3" xmlns:viz="http:///viz"><graph><nodes>
<node id="0.0" label="a"><viz:position x="1" y="1"/></node>
<node id="1.0" label="b"><viz:position x="5" y="1"/></node>
<node id="2.0" label="c"><viz:position x="3" y="4"/></node></nodes><edges>
<edge source="0.0" target="1.0" weight="0.5"/><edge source="1.0" target="2.0" weight="-2"/>
</edges></graph></gexf>"""
GML = """Creator "someone [at home]"\n# remark\ngraph\n\n[ directed 0
node [ id 1 label "a" graphics [ x 1 y 1 w 9 ] LabelGraphics [ label "no" ] ]
node [ id 2 label "b" graphics [ x 5 y 1 ] ] node [ id 3 label "c" graphics [ x 3 y 4 ] ]
edge [ source 1 target 2 value 0.5 ] edge [ source 2 target 1 value 5e-1 ]
edge [ source 2 target 3 value -2 graphics [ Line [ point [ x 1 y 2 ] ] ] ] ]"""
PAJEK = (
    '% remark\r\n*vertices 3\r\n1 "a" 1 1\r\n2 b 5 1 box\r\n3 "c" 3 4\r\n*arcs\r\n1 2 .5\r\n*Edges\r\n2 3 -2'
)
D3 = '{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}],\n"links": [%s]}'
D3_LINKS = '{"source": 0, "target": 1, "value": 0.5}, {"source": 1, "target": 2, "value": -2}'
MARKET = "%%MatrixMarket matrix coordinate real symmetric\n% remark\n3 3 2\n2 1 0.5\n3 2 -2\n"
FILES = [
    ("a,b,0.5\nb,c,-2\n", PATH),
    ("Title\n\nType;WEIGHT;Target;Source\nx;0,5;b;a\nx;-2;c;b\n", PATH),
    ("From\tTo\tValue\na\tb\t0.5\nb\ta\t0.5\nc\tc\t9\nb\tc\t-2\n", PATH),
    (",node1,node2,edge weight\n0,a,b,0.5\n1,b,c,-2\n", PATH),
    ("von,nach,Gewicht\na,b,0.5\nb,c,-2\n", PATH),
    ("# weight source target\n0.5 a b\n-2 b c\n", PATH),
    ('"from" "to" "weight"\n"1" "a" "b" 0.5\n"2" "b" "c" -2\n', PATH),
    ("a b {'colour': 'red', 'weight': 0.5}\nb c {'weight': -2}\n", PATH),
    (",c,a,b\na,,-,0.5\nb,-2,0.5,0\nc,0,0,\n", PATH),
    ('"a" "b" "c"\n"a" 7 0.5 0\n"b" 0 0 -2\n"c" 0 0 0\n', PATH),
    ("a,b,c\n0,0.5,0\n0.5,0,-2\n0,-2,0\n", PATH),
    ("a 0 0.5 0\nb 0.5 0 -2\nc 0 -2 0\n", PATH),
    ("0 0.5 0\n0.5 0 -2\n0 -2 0\n", {"0–1": 0.5, "1–2": -2}),
    (",1,2,3\n1,0,0.5,0\n2,0.5,0,-2\n3,0,-2,0\n", NUMBERED),
    ("3 2 \n1 2 0.5\n2 3 -2\n", NUMBERED),
    ("% sym\n1 2\t0.5 1199145600\n2 3\t-2 1199145601\n", NUMBERED),
    ("u,v\nv,w\n", {"u–v": 1, "v–w": 1}),
    ("n1,n2\nn2,n3\n", {"n1–n2": 1, "n2–n3": 1}),
    ("u,v\na,b\n", {"a–b": 1}),
    ("source,a\na,target\nsource,target\n", {"a–source": 1, "a–target": 1, "source–target": 1}),
    ("#ising,#physics\n# remark\n#physics,#maths\n", {"#ising–#physics": 1, "#maths–#physics": 1}),
    ("source,target,year\na,b,1999\n", {"a–b": 1}),
    ('007,NA\nNA,7\n7,"Zoë, 東京"\n', {"007–NA": 1, "7–NA": 1, "7–Zoë, 東京": 1}),
    ("<b>x</b>,=1+1\n=1+1,$a_$\n", {"<b>x</b>–=1+1": 1, "$a_$–=1+1": 1}),
    ("a -- b 0.5\nb -> c -2\n", PATH),
    ("[('a', 'b', 0.5),\n ('b', 'c', -2)]", PATH),
    ("c remark\np edge 3 2\ne 1 2 0.5\ne 2 3 -2\n", NUMBERED),
    ("i,j,J\n1,1,9\n1,2,0.5\n2,3,-2\n", NUMBERED),
    ("from,to\na,b\nfrom,to\nb,c\n", {"a–b": 1, "b–c": 1}),
    (GRAPHML, PATH),
    (GEXF, PATH),
    (GML, PATH),
    (PAJEK, PATH),
    ("*Vertices 3\n*Matrix\n0 0.5 0\n0.5 0 -2\n0 -2 0\n", NUMBERED),
    ("*Vertices 3\n*Edgeslist\n2 1 3\n", {"1–2": 1, "2–3": 1}),
    (MARKET, NUMBERED),
    (MARKET.replace("real", "integer").upper(), NUMBERED),
    ("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 1\n", {"1–2": 1}),
    (D3 % D3_LINKS, PATH),
    (D3 % '{"source": {"name": "a", "index": 0}, "target": "c"}', {"a–c": 1}),
    ('{"nodes": [{"id": 1}, {"id": 0}, {"id": 5}],\n"edges": [{"from": 5, "to": 0}]}', {"0–5": 1}),
    ('{"elements": {"edges": [{"data": {"source": "a", "target": "b", "weight": 2}}]}}\n', {"a–b": 2}),
]


def weights_by_name(graph):
    names = ("–".join(sorted(str(graph.nodes[end]) for end in edge)) for edge in graph.edges)
    return dict(zip(names, graph.weights.tolist(), strict=True))


@pytest.mark.parametrize(("text", "expected"), FILES)
def test_each_kind_of_file_gives_its_graph(text, expected):
    assert weights_by_name(read_graph(text)) == expected
    from_windows = gzip.compress(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert weights_by_name(read_graph(from_windows)) == expected


@pytest.mark.parametrize("text", [GRAPHML, GEXF, GML, PAJEK])
def test_a_document_gives_its_positions(text):
    assert read_graph(text).positions.tolist() == [[1, 1], [5, 1], [3, 4]]


WRITERS = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "pajek": nx.write_pajek,
    "json": lambda graph, file: file.write(json.dumps(nx.node_link_data(graph)).encode()),
    "cytoscape": lambda graph, file: file.write(json.dumps(nx.cytoscape_data(graph)).encode()),
    "edges": lambda graph, file: nx.write_edgelist(graph, file, delimiter="\t"),
    "xlsx": lambda graph, file: nx.to_pandas_edgelist(graph).to_excel(file),
    "matrix": lambda graph, file: nx.to_pandas_adjacency(graph).to_csv(file, sep=";", decimal=","),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_what_networkx_and_pandas_write_reads_back(writer):
    graph = nx.relabel_nodes(nx.les_miserables_graph(), {"Valjean": "Jean Valjéan & <co>", "Javert": "007"})
    WRITERS[writer](graph, file := io.BytesIO())
    expected = {"–".join(sorted(pair)): weight for *pair, weight in graph.edges(data="weight")}
    assert weights_by_name(read_graph(file.getvalue())) == expected


@pytest.mark.parametrize(
    "write", [mmwrite, np.savetxt, lambda file, matrix: pd.DataFrame(matrix).to_csv(file, index=False)]
)
def test_what_numpy_and_scipy_write_reads_back(write):
    matrix = nx.to_numpy_array(nx.karate_club_graph())
    write(file := io.BytesIO(), matrix)
    graph = read_graph(file.getvalue())
    assert graph.n == 34
    assert np.array_equal(graph.weights, matrix[tuple(graph.edges.T)])
    assert len(graph.edges) == 78


def test_whole_number_labels_are_in_numerical_order():
    assert read_graph("2 10\n2 0\n0 1\n").nodes == ("0", "1", "2", "10")


def test_the_notes_say_what_was_read_merged_and_dropped():
    text = "# remark\nsource,target,value,colour\na,b,2,x\nb,a,2,x\nb,b,1,x\nb,A,3,x\n"
    assert read_graph(text, scale=-0.5).notes == (
        "Read 3 nodes and 2 edges from the input (edge list).",
        "The weights are the column 'value', times -0.5: -1.5 to -1.",
        "The ends are the columns 'source', 'target'.",
        "Took line 1 as a comment.",
        "Ignored 'colour'.",
        "Labels stay as written, so 'a' and 'A' are two nodes.",
        "Merged 1 repeat of a pair (line 4).",
        "Dropped 1 self-loop (line 5).",
    )


def test_weights_can_be_chosen_or_ignored():
    text = "source,target,weight,Year\na,b,2,1999\nb,a,oops,1999\n"
    assert read_graph(text, weight=None).weights.tolist() == [1]
    assert read_graph(text, weight="year").weights.tolist() == [1999]
    with pytest.raises(IsingError, match=r"no 'age'\. They have: 'weight', 'Year'"):
        read_graph(text, weight="age")


@pytest.mark.parametrize(
    ("text", "doubt", "option", "readings"),
    [
        (
            "a,b,1\nb,a,4\n",
            r"pair a–b has weight 1 \(line 1\) and also 4 \(line 2\)",
            "repeated",
            {"mean": {"a–b": 2.5}, "sum": {"a–b": 5}, "max": {"a–b": 4}},
        ),
        (
            "0 1 0\n1 0 0\n0 0 0\n",
            "list of edges or as an adjacency matrix",
            "format",
            {"edges": {"0–1": 0}, "matrix": {"0–1": 1}},
        ),
        (
            "4 2\n1 2\n2 3\n",
            "counts",
            "format",
            {"edges": {"2–4": 1, "1–2": 1, "2–3": 1}, "gset": {"1–2": 1, "2–3": 1}},
        ),
        (
            "who,whom\na,b\nb,c\nc,a\n",
            "header or an edge",
            "header",
            {True: {"a–b": 1, "b–c": 1, "a–c": 1}, False: {"who–whom": 1, "a–b": 1, "b–c": 1, "a–c": 1}},
        ),
    ],
)
def test_an_ambiguous_file_offers_each_reading(text, doubt, option, readings):
    with pytest.raises(Ambiguous, match=doubt) as caught:
        read_graph(text)
    assert (caught.value.option, list(caught.value.choices)) == (option, list(readings))
    for choice, expected in readings.items():
        assert weights_by_name(read_graph(text, **{option: choice})) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,x\nb,c,1\nc,d,2\nd,e,3\n", "Line 1 .* 'x' is not a number"),
        ("from,to,weight\na,b,1\nb,c,\nc,d,1\n", "Line 3 .* weight is missing"),
        ("from,to\na,b\nc\nb,c\n", "Line 3 .* two nodes"),
        ("from,to,weight\na,b,1\nb,c,0,5\nc,d,1\n", "Line 3 .* 4 cells"),
        ("Boston Albany\nNew York Boston\nAlbany Troy\n", "Line 2 .* 3 cells"),
        ("source,type,weight\na,x,1\n", "Call them source and target"),
        ("source,target\n", "no edges"),
        ("Id,Label\n1,a\n2,b\n", "Call them source and target"),
        ("a: b\nb: c\n", "neighbours"),
        ("0 1 2\n1 2\n2\n", "Line 3 .* too short"),
        ("0 1 0 0 1\n1 0 1 0 0\n", "square"),
        (",a,b,x\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "no column for 'c'"),
        (",x,y,z\na,0,1,0\nb,1,0,1\n", "square"),
        ("4 3\n1 2 1\n2 3 1\n", "counts 3 edges, but 2 follow"),
        ("3 2\n1 2 1\n2 4 1\n", "Line 3 .* numbered 1 to 3"),
        ("99999999999 1\n1 2 1\n", "too large"),
        ("*Vertices 99999999999\n", "at most"),
        (MARKET.replace("0.5", "1,5"), "Line 4 .* plain numbers"),
        (MARKET.replace("3 3 2", "99999999 99999999 2"), "too large"),
        (MARKET.replace("3 3 2", "3 3 3"), "Matrix Market"),
        (GEXF.replace('target="2.0"', 'target="9"'), "Line 6 .* '9', which is not a node"),
        (GEXF[:-20], "line 7"),
        ('<!DOCTYPE g [<!ENTITY a "b">]>\n<graphml/>', "entity"),
        (GML[:-3], "bracket"),
        (PAJEK + "\n3", "Line 10 .* no target"),
        (D3 % '{"source": 0, "target": 3}', "Edge number 1 .* not a node"),
        ('{"a": 1}\n', "no graph"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(IsingError, match=message):
        read_graph(text)


@settings(max_examples=300)
@given(
    st.sampled_from(FILES), st.floats(0, 1), st.integers(0, 12), st.text('01-.,; \t\n"[]{}<a*é', max_size=3)
)
def test_a_damaged_file_gives_a_graph_or_a_message(file, share, cut, noise):
    at = int(share * len(file[0]))
    with contextlib.suppress(IsingError):
        assert read_graph((file[0][:at] + noise + file[0][at + cut :]).encode()).n


def test_a_node_table_gives_fields_positions_and_lone_nodes():
    graph = read_graph("a,b\nb,c\nc,a\n", nodes="Y;Node;Field;X\n1;c;inf;0\n2;a;-0,5;0\n3;b;;1\n4;d;0;1\n")
    assert graph.nodes == tuple("abcd")
    assert graph.fields.tolist() == [-0.5, 0, math.inf, 0]
    assert graph.positions.tolist() == [[0, 2], [1, 3], [0, 1], [1, 4]]
    assert read_graph(GEXF, nodes="id,field\n2.0,1\n").fields.tolist() == [0, 0, 1]
    for table, message in [
        ("id,field\nx,1\n", "No node"),
        ("id,field\na,1\na,2\n", "Line 3"),
        ("a,1\n", "header"),
    ]:
        with pytest.raises(IsingError, match=message):
            read_graph(GEXF, nodes=table)


@pytest.mark.parametrize(
    "edges",
    [
        named_graph("karate").edges,
        lattice("square", 30).edges,
        list(nx.star_graph(500).edges),
        list(nx.gnm_random_graph(600, 350, seed=0).edges),
    ],
)
def test_a_layout_keeps_nodes_apart_and_neighbours_near(edges):
    graph = Graph(np.max(edges) + 2, edges)
    distances = pdist(graph.positions)
    assert np.array_equal(graph.positions, Graph(graph.n, edges).positions)
    assert distances.min() > 0.3
    assert np.hypot(*np.subtract(*graph.positions[graph.edges.T]).T).mean() < 0.8 * distances.mean()
