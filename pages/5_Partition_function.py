from ising_core.ui.partition import page

page.show()
