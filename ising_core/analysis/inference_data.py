"""Series in the form that ArviZ reads."""

from typing import Any

import numpy as np

from ising_core.inputs import IsingError
from ising_core.sampling.series import Series


def to_arviz(*chains: Series) -> Any:
    """A DataTree whose posterior has each series: a chain for each argument, a draw for each sweep."""
    try:
        from arviz_base import from_dict
    except ImportError:
        raise IsingError("This needs ArviZ. Install it: pip install 'ising-worlds[arviz]'.") from None
    if not chains or not all(isinstance(one, Series) for one in chains):
        raise IsingError("Give what Chain.run returned, with one argument for each chain.")
    if len({(len(one), *one.columns) for one in chains}) > 1:
        raise IsingError("The chains differ in length or in what they observed. Run them alike.")
    return from_dict(
        {"posterior": {name: np.stack([one[name] for one in chains]) for name in chains[0].columns}}
    )
