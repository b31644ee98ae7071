"""The Markov fields page, and its views by name."""

from ising_core.ui.markov import bonds, cliques, own_table, potentials, subset, zeros
from ising_core.ui.shell import open_page
from ising_core.ui.views import show_view

VIEWS = {
    "potentials": ("Potentials", potentials.show),
    "sum": ("Term by term", subset.show),
    "cliques": ("New cliques", cliques.show),
    "bonds": ("Bonds", bonds.show),
    "zeros": ("Zeros", zeros.show),
    "table": ("Your own table", own_table.show),
}


def show() -> None:
    show_view(open_page("markov"), "markov_view", VIEWS)
