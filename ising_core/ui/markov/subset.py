"""One subset's alternating sum, term by term."""

from html import escape
from itertools import combinations

import streamlit as st
from scipy.special import logsumexp

from ising_core.exact.mobius import alternating_terms
from ising_core.figures.frames import Frame, Mark, Panel
from ising_core.inputs import Floats
from ising_core.model import Model
from ising_core.ui.jobs import remember
from ising_core.ui.markov import parts
from ising_core.ui.markov.parts import signed
from ising_core.ui.player import picture
from ising_core.ui.session import Session

_KEY = "markov_subset"
_MOST = 5


def show(session: Session) -> None:
    st.markdown("**Why does a set that is not a clique get zero?** Its terms come in pairs that cancel.")
    model, logs = parts.spin_law(session)
    subset = parts.pick(
        f"Pick up to {_MOST} nodes:", _KEY, parts.node_names(model), lambda: _a_path(model), _MOST
    )
    frame = remember("subset", (model, tuple(subset)), lambda: _frame(model, logs, subset))
    left, right = st.columns([2, 3])
    with left:
        picture("subset", frame[0], reserve=300, on_click=lambda click: parts.toggle(_KEY, click.node))
    right.html(frame[1])


def _a_path(model: Model) -> list[int]:
    """Three nodes that nearly form a clique make the clearest example."""
    joined = parts.joined_pairs(model)
    triples = combinations(range(model.n), 3)
    paths = (nodes for nodes in triples if len(joined.intersection(combinations(nodes, 2))) == 2)
    return list(next(paths, range(min(model.n, 3))))


def _frame(model: Model, logs: Floats, subset: list[int]) -> tuple[Frame, str]:
    names, apart = parts.node_names(model), parts.strangers(subset, parts.joined_pairs(model))
    marks = [Mark("info", subset, style="hull"), parts.ringed("info", names, subset), Mark("alert", apart)]
    panel = Panel(parts.set_name(names, subset), "not a clique" if apart else "a clique", marks=marks)
    if not subset:
        return Frame(model, [panel]), "<p>Click some nodes. The empty set's potential is log P(all down).</p>"
    order = [*apart, *(node for node in subset if node not in apart)]
    terms = alternating_terms(logs - logsumexp(logs), order, [1] * model.n, [0] * model.n)
    texts = [
        f"{'+' if term.sign > 0 else '−'} f{parts.set_name(names, term.subset)} ({signed(term.value, 4)})"
        for term in terms
    ]
    pairs = [sum(term.sign * term.value for term in terms[k : k + 2]) for k in range(0, len(terms), 2)]
    rows = [(texts[2 * k + 1], texts[2 * k], signed(pair, 4)) for k, pair in enumerate(pairs)]
    total = sum(pairs) if abs(sum(pairs)) > parts.tolerance(logs) else 0
    first, *others = (escape(names[node]) for node in order)
    if apart:
        why = (
            f"Each row is ± the log odds of {first} given the rest. The rows of a band differ only at "
            f"{others[0]}, which is not a neighbour of {first}, so they cancel."
        )
    elif total:
        why = "These nodes are all neighbours, so nothing makes the rows cancel."
    else:
        why = "A clique may have a potential, but need not: this model has no term of its own on this set."
    table = parts.html_table([f"With {names[order[0]]} up", "and down", "The pair"], rows, 2 if apart else 1)
    return Frame(model, [panel]), (
        f"<p><b style='font-size: 1.3em'>Ψ = {signed(total, 4)}</b><br>{why}</p>{table}"
        "<p>f{…} is the exact log probability that just those nodes are up. Ψ is the sum of the pairs.</p>"
    )
