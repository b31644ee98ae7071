"""Prove a reduction right on small graphs, or find the smallest on which it is wrong."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ising_core.analysis.checking.following import TOLERANCE, Outputs
from ising_core.analysis.checking.rules import state_name
from ising_core.analysis.checking.runs import Reduction, Run, Runner
from ising_core.analysis.checking.small_models import small_models
from ising_core.inputs import Floats, IsingError, Progress, require_choice
from ising_core.model import Model, require_model
from ising_core.worlds import WORLDS

HEADLINES = {
    "law": "The output has the wrong law",
    "exception": "The function raised an exception",
    "illegal": "The function's output, or a coin that it asked for, is illegal",
    "randomness": "The function takes randomness from outside coin, or keeps something between calls",
    "endless": "The function is in a loop that never ends",
}
_COINS_LISTED = 24


class Weighed(NamedTuple):
    """A state, with the probability that it should have and the one that it got."""

    state: NDArray[Any]
    exact: float
    observed: float


@dataclass(frozen=True, eq=False, repr=False)
class ReductionReport:
    """What ``check_reduction`` found. Print it for the whole story.

    Attributes
    ----------
    fault
        None, or one of "law", "exception", "illegal", "randomness" and "endless".
    distance
        In total variation: on the counterexample, or after a pass the largest found. A run that ends in no
        state counts as misplaced. It is NaN where the output has no law.
    counterexample
        The smallest model on which the function fails.
    run
        A run that shows the fault: for a wrong law, one that ends in the most overweighted state.
    states, exact, observed
        The counterexample's states in the target world, and their probabilities.
    sampled
        The largest share of any model's probability that was sampled, not followed. It is 0 for a proof.
    """

    source: str
    target: str
    models: int
    runs: int
    distance: float
    sampled: float = 0.0
    fault: str | None = None
    run: Run | None = None
    states: NDArray[Any] | None = None
    exact: Floats | None = None
    observed: Floats | None = None

    @property
    def verdict(self) -> str:
        """Either "pass" or "fail"."""
        return "fail" if self.fault else "pass"

    @property
    def counterexample(self) -> Model | None:
        return self.run.model if self.run else None

    @property
    def overweighted(self) -> list[Weighed]:
        """Up to three states that come out too often, the worst first."""
        return self._worst(1)

    @property
    def underweighted(self) -> list[Weighed]:
        """Up to three states that come out too seldom, the worst first."""
        return self._worst(-1)

    def _worst(self, sign: int) -> list[Weighed]:
        if self.states is None or self.exact is None or self.observed is None:
            return []
        gaps = sign * (self.observed - self.exact)
        rows = [row for row in np.argsort(-gaps, kind="stable")[:3] if gaps[row] > TOLERANCE / len(gaps)]
        return [Weighed(self.states[row], float(self.exact[row]), float(self.observed[row])) for row in rows]

    @property
    def message(self) -> str:
        """The finding, in a sentence or two."""
        if self.fault and self.run:
            detail = self.run.trouble or f"It is {self.distance:.3g} from the right one in total variation"
            return f"{HEADLINES[self.fault]}. {detail.rstrip('.')}."
        if self.sampled > TOLERANCE:
            return (
                f"No fault on {self.models} small models, in {self.runs:,} runs. This is no proof: there are "
                f"too many sequences of coins to follow, so up to {100 * self.sampled:.2g}% of a model's "
                "probability was sampled, and a small bias could hide there."
            )
        return (
            f"The output has the exact law on all {self.models} small models, "
            f"over all {self.runs:,} sequences of coins."
        )

    def __str__(self) -> str:
        lines = [f"{self.verdict.upper()}: {self.source} → {self.target}. {self.message}"]
        if run := self.run:
            lines += ["", f"Smallest counterexample: {describe_model(run.model)}"]
            for title, worst in (("Too often", self.overweighted), ("Too seldom", self.underweighted)):
                lines += [
                    f"  {title}: {state_name(run.model, state, self.target)} has {got:.6g}, not {exact:.6g}"
                    for state, exact, got in worst
                ]
            lines += ["", "A run that shows it:", *(f"  {line}" for line in self._story(run))]
        return "\n".join(lines)

    def _story(self, run: Run) -> Iterable[str]:
        yield f"start from the {self.source} {state_name(run.model, run.start, self.source)}"
        for chance, heads, (_, line) in zip(run.chances[:_COINS_LISTED], run.heads, run.places, strict=False):
            yield f"line {line}: coin({chance:.6g}) → {heads}"
        if len(run.heads) > _COINS_LISTED:
            yield f"and {len(run.heads) - _COINS_LISTED:,} more coins"
        if not run.fault:
            yield f"return the {self.target} {state_name(run.model, run.result, self.target)}"
        elif run.result is not None:
            yield f"return {run.result!s:.200}"

    __repr__ = __str__


def describe_model(model: Model) -> str:
    """A small model, whole."""
    edges = ", ".join(f"{model.edge_name(e)} ({coupling:g})" for e, coupling in enumerate(model.couplings))
    return f"{model.n} node{'s' * (model.n > 1)}, with the edges (and couplings) {edges}"


def check_reduction(
    fn: Reduction,
    source: str = "subgraph",
    target: str = "bonds",
    *,
    signs: bool = False,
    models: Iterable[Model] | None = None,
    progress: Progress = None,
) -> ReductionReport:
    """Follow every sequence of a function's coins on small models, and compare its output with the exact law.

    Parameters
    ----------
    fn
        ``fn(model, state, coin)`` returns a state of the target world. ``coin(p)`` is True with probability
        ``p``, and is its only source of randomness.
    source, target
        "spins", "bonds" or "subgraph". With one world for both, this checks that a move keeps its law.
    signs
        Also try negative couplings and fields, which the paper leaves out.
    models
        Small models of your own, in place of the usual ones.

    Examples
    --------
    >>> def p_for_tanh(model, subgraph, coin):
    ...     return [kept or coin(p) for kept, p in zip(subgraph, model.bond_probability)]
    >>> report = check_reduction(p_for_tanh, source="subgraph", target="bonds")
    >>> report.verdict, round(report.distance, 3), report.counterexample
    ('fail', 0.171, <Model: 2 nodes, 1 edges, beta 0.5, field 0>)
    """
    if not callable(fn):
        raise IsingError(f"Expected a function fn(model, state, coin), not a {type(fn).__name__}.")
    worlds = require_choice(source, WORLDS, "source"), require_choice(target, WORLDS, "target")
    if models is None:
        models = (m for m in small_models(signs=signs) if not (m.frustrated and "subgraph" in worlds))
    listed = [require_model(model) for model in models]
    if not listed:
        raise IsingError("There are no models to check. Give at least one, or leave out models.")
    runner: Runner[ReductionReport] = Runner(fn)
    found = runner.supervise(lambda: _search(runner, listed, source, target), progress)
    if isinstance(found, Run):
        return ReductionReport(
            *worlds, listed.index(found.model) + 1, 1, math.nan, fault="endless", run=found
        )
    return found


def _search(runner: Runner[Any], models: list[Model], source: str, target: str) -> ReductionReport:
    runs, distance, sampled = 0, 0.0, 0.0
    for count, model in enumerate(models, 1):
        outputs = Outputs(runner, model, source, target)
        runs, runner.done = runs + outputs.runs, count / len(models)
        tally = source, target, count, runs
        if (run := outputs.broken) and run.fault in ("randomness", "endless"):
            return ReductionReport(*tally, math.nan, fault=run.fault, run=run)
        if run or outputs.is_wrong:
            run = run or outputs.examples[int(np.argmax(outputs.observed - outputs.exact))]
            laws = outputs.states, outputs.exact, outputs.observed
            return ReductionReport(*tally, outputs.distance, outputs.sampled, run.fault or "law", run, *laws)
        distance, sampled = max(distance, outputs.excess), max(sampled, outputs.sampled)
    return ReductionReport(source, target, len(models), runs, distance, sampled)
