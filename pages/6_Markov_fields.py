from ising_core.ui import markov_page

markov_page.show()
