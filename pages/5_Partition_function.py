from ising_core.ui import partition_page

partition_page.show()
