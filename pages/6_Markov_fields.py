from ising_core.ui.markov import page

page.show()
