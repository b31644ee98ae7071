from ising_core.ui import perfect_page

perfect_page.show()
