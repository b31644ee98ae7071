from ising_core.ui import step_page

step_page.show()
