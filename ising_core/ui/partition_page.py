"""The Partition function page, and its views by name."""

from ising_core.ui.partition import estimate, gallery, route, series, sums
from ising_core.ui.shell import open_page
from ising_core.ui.views import show_view

VIEWS = {
    "sums": ("Three sums", sums.show),
    "gallery": ("Heaviest states", gallery.show),
    "series": ("High-temperature series", series.show),
    "estimate": ("Estimate", estimate.show),
    "route": ("The older route", route.show),
}


def show() -> None:
    show_view(open_page("partition"), "partition_view", VIEWS)
