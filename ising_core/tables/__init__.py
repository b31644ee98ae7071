"""Tables as people save and type them. The readers of graphs, samples and probabilities build on this."""

from ising_core.tables.reading import TOP, read_table, starts_with_words
from ising_core.tables.table import Table, as_number, is_number, name_key, name_lines, spreadsheet_text

__all__ = [
    "TOP",
    "Table",
    "as_number",
    "is_number",
    "name_key",
    "name_lines",
    "read_table",
    "spreadsheet_text",
    "starts_with_words",
]
