from ising_core.ui import tune_page

tune_page.show()
