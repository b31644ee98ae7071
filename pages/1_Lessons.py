from ising_core.ui import lessons_page

lessons_page.show()
