from ising_core.ui import debug_page

debug_page.show()
