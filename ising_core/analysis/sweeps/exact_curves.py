"""Exact values to lay under a sweep's curves."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd

from ising_core.exact.observables import exact_values, has_exact_values
from ising_core.graphs.graph import Graph
from ising_core.inputs import IsingError, Progress
from ising_core.model import Model

FEWEST_POINTS, MOST_POINTS = 15, 81
SECONDS = 8


def exact_curves(
    graphs: Mapping[int, Graph], betas: Sequence[float], fields: Sequence[float], progress: Progress = None
) -> pd.DataFrame:
    """Exact values along β, or along the field if there is one β, as finely as a few seconds allow."""
    along_field = len(set(betas)) == 1
    axis = [value for value in (fields if along_field else betas) if np.isfinite(value)]
    curves = list(product(graphs, betas[:1] if along_field else fields)) if len(set(axis)) > 1 else []
    rows = []
    for k, (size, held) in enumerate(curves):

        def row(value: float, size: int = size, held: float = held) -> dict[str, float]:
            beta, field = (held, value) if along_field else (value, held)
            model = Model(graphs[size], beta, field=field)
            values = exact_values(model) if has_exact_values(model) else {}
            return values and {"size": size, "beta": beta, "field": field} | values

        with suppress(IsingError):
            costs = []
            for value in (min(axis) * 0.7 + max(axis) * 0.3, max(axis)):  # the first may import or compile
                began = time.thread_time()
                known = row(value)
                costs.append(time.thread_time() - began)
            count = min(int(SECONDS / len(curves) / max(min(costs), 1e-6)), MOST_POINTS)
            for step in range(count if known and count >= FEWEST_POINTS else 0):
                rows.append(row(min(axis) + np.ptp(axis) * step / (count - 1)))
                if progress:
                    progress((k + step / count) / len(curves))
    return pd.DataFrame(filter(None, rows)).round(13)  # or an axis would magnify the rounding of a zero
