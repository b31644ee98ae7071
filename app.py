"""Ising Worlds. Start it with `ising`, or with `streamlit run app.py`."""

from ising_core.ui import worlds_page

worlds_page.show()
