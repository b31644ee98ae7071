"""Why samples failed: the usual mistakes, each tried as another model that the samples may fit."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from ising_core.analysis.checking.comparing import Comparison
from ising_core.analysis.checking.habits import same_side
from ising_core.analysis.checking.references import rough_states
from ising_core.analysis.checking.statistics import Rows, edge_mean, is_ghost_edge, scores, seams
from ising_core.graphs.lattices import lattice
from ising_core.inputs import Flags, IsingError, Progress, part
from ising_core.model import Model

FITS = 0.005  # the least chance, against another model, at which the samples are said to fit it
WIDEST = math.log(30)  # of a factor
_NOTHING = 1e-9  # a factor that removes a field, but keeps its ghost edges


class Suspects:
    """Other models that some samples may have come from."""

    def __init__(self, samples: Rows, slowest: float, seed: int, progress: Progress) -> None:
        self.samples, self.slowest, self.seed = samples, slowest, seed
        self.model, self.world = samples.model, samples.world
        self._progress, self._tried = progress, 0

    def likeliest(self) -> str:
        """The mistake that fits, in a sentence, or "" if none does."""
        for sentence, other in self._plain_mistakes():
            if self._chance(other) > FITS:
                return sentence
        ghost = is_ghost_edge(self.model)
        scalings = {"β": ~ghost, "the field": ghost}
        if ghost.any() and not ghost.all():
            scalings["both β and the field"] = np.ones_like(ghost)
        fits = [fit for what, edges in scalings.items() if (fit := self._factor(what, edges))]
        return max(fits)[-1] if fits else ""

    def _plain_mistakes(self) -> Iterator[tuple[str, Model]]:
        model, ghost = self.model, is_ghost_edge(self.model)
        mistakes: dict[str, ArrayLike] = {}
        if wraps := seams(model):
            mistakes["The wrap-around edges are missing: the samples fit open boundaries."] = ~np.any(
                wraps, 0
            )
            for axis, seam in enumerate(wraps if len(wraps) > 1 else []):
                mistakes[f"The wrap-around edges are missing along axis {axis}."] = ~seam
        if model.has_field:
            mistakes["The field is missing: the samples fit a field of 0."] = np.where(ghost, _NOTHING, 1)
        if self.world == "spins":
            if model.has_field:
                flipped = "The sign of the field is flipped, or up and down are swapped."
                mistakes[flipped] = np.where(ghost, -1, 1)
                mistakes["The sign of the whole energy is flipped."] = -1
            mistakes["The sign of the couplings is flipped: the samples fit −β."] = np.where(ghost, 1, -1)
        for sentence, factors in mistakes.items():
            with suppress(IsingError):  # flipped locks may contradict each other
                yield sentence, self._scaled(factors)
        block = model.graph.lattice
        if (
            self.world == "spins"
            and block
            and not block.periodic
            and np.unique(model.graph.weights).size == 1
        ):
            torus = lattice(block.kind, block.shape, periodic=True).replace(weights=model.graph.weights[0])
            with suppress(IsingError):
                other = Model(torus, model.beta, field=model.fields)
                yield "The samples fit a lattice that wraps around, but the model's is open.", other

    def _factor(self, what: str, edges: Flags) -> tuple[bool, float, str] | None:
        """If one factor on these edges fits: whether it is a well-known one, how well, and the sentence."""
        weights = scores(self.model, self.world) * edges
        if not weights.any():
            return None
        observed = edge_mean(self.model, self.samples.states, self.world, weights).mean()

        @cache
        def gap(log_factor: float) -> float:
            rows = self._rows(self._scaled(np.where(edges, math.exp(log_factor), 1)))
            return float(rows.mean(edge_mean(self.model, rows.states, self.world, weights)) - observed)

        way = -1 if gap(0) > 0 else 1
        far = next((end for end in (way * 0.1, way * 0.8, way * WIDEST) if gap(end) * way > 0), None)
        if far is None and way < 0:
            return None
        fitted = math.exp(brentq(gap, 0, far, xtol=abs(far) / 500, disp=False, maxiter=12) if far else WIDEST)
        # Once the samples are all but frozen, any large factor may fit.
        known = [
            one for one in self._known(what) if abs(one[0] / fitted - 1) < 0.1 or min(one[0], fitted) > 2.2
        ]
        for factor, why in [*sorted(known, key=lambda one: abs(one[0] - fitted)), (fitted, "")]:
            if (chance := self._chance(self._scaled(np.where(edges, factor, 1)))) > FITS:
                size = f"{factor:.3g}" if why or abs(factor - 1) > 0.1 else f"{factor:.3f}"
                return bool(why), chance, f"The samples fit {what} off by a factor of {size}{why}."
        return None

    def _known(self, what: str) -> Iterator[tuple[float, str]]:
        beta = self.model.beta
        if what == "the field":
            yield 0.5, ", as when the ghost's edges get B/2"
            yield 2, ", as when it is counted twice"
        else:
            yield 0.5, ", as when 2β is written β"
            yield 2, ", as when each edge is counted from both ends"
        if 0 < beta < math.inf and abs(beta - 1) > 0.1:
            if what == "the field":
                yield beta, ", which is β: here the field is not multiplied by β"
                yield 1 / beta, ", which is 1/β"
            else:
                yield beta**-2, ", as when β is taken for the temperature"
                yield 1 / beta, ", as when β is left out"

    def _scaled(self, factors: ArrayLike) -> Model:
        """The model with each edge's coupling multiplied, ghost edges included."""
        model, m = self.model, len(self.model.graph.edges)
        each = np.broadcast_to(factors, len(model.edges)).astype(float)
        couplings, fields = np.where(each == 0, 0, model.couplings) * each, np.zeros(model.n)
        fields[model.edges[m:, 0]] = couplings[m:]
        return Model(model.graph.replace(weights=couplings[:m], fields=fields), 1)

    def _rows(self, other: Model) -> Rows:
        self._tried += 1
        done, wanted = self._tried / (self._tried + 10), int(4 * len(self.samples) / self.slowest)
        states = rough_states(other, self.world, wanted, self.seed, part(self._progress, done, 1, 0))
        return Rows(self.model, self.world, *states)

    def _chance(self, other: Model) -> float:
        return Comparison(*same_side(self.samples, self._rows(other))[:2], self.slowest).chance
