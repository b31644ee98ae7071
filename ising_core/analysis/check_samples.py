"""Judge whether samples from any program have a model's law."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ising_core.analysis.checking.causes import Suspects
from ising_core.analysis.checking.comparing import (
    FALSE_ALARM,
    Comparison,
    Finding,
    estimates,
    local_test,
    worth,
)
from ising_core.analysis.checking.habits import period_of, same_side
from ising_core.analysis.checking.references import reference_for
from ising_core.analysis.checking.rules import broken_rule, first_illegal_row
from ising_core.analysis.checking.statistics import Rows
from ising_core.analysis.errors import DRIFTING
from ising_core.exact.enumeration import count_flips
from ising_core.inputs import IsingError, Progress, Seed, part, require_rng
from ising_core.model import Model
from ising_core.sampling.reductions import bonds_to_spins
from ising_core.worlds import NO_SUBGRAPH

FEWEST_DRAWS = 200  # independent ones, or their worth, for a pass
FEWEST_ROWS = 20  # for any test of the law
MAX_SIZE = 2**22  # nodes + edges
EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 3}  # 2 is for bad input
BURN_IN = "Too little burn-in: the first rows differ from the later ones, which look right. Drop them."
UNSETTLED = (
    "Too little burn-in, or a chain that is stuck: each spin has the right law given its neighbours, "
    "but the whole has not settled."
)


@dataclass(frozen=True, eq=False, repr=False)
class SampleReport:
    """What ``check_samples`` found. Print it for the whole story.

    Attributes
    ----------
    verdict
        "pass", "fail" or "inconclusive".
    cause
        After a failure, the usual mistake that fits the samples, or "".
    row, state
        The first row that breaks a hard rule, counted from 0, and what it holds.
    effective_samples
        How many independent draws the rows are worth.
    resolution, beta_resolution
        The errors that would be seen nine times in ten: in one node's or edge's probability, and in β as a
        share of itself.
    findings
        The worst statistic of each kind.
    """

    model: Model
    world: str
    rows: int
    verdict: str
    message: str
    cause: str = ""
    row: int | None = None
    state: NDArray[Any] | None = None
    effective_samples: float = math.nan
    resolution: float = 1.0
    beta_resolution: float = math.inf
    against: str = ""
    findings: tuple[Finding, ...] = ()
    comparison: Comparison | None = None

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]

    @property
    def power(self) -> str:
        """What the test rests on, and the size of error that it could have seen."""
        if not self.against:
            return ""
        basis = (
            f"{self.rows:,} rows of {self.world}, worth about {self.effective_samples:,.0f} independent "
            f"draws, against {self.against}."
        )
        seen = [f"an error of {self.resolution:.2g} in one node's or edge's probability"] * (
            0 < self.resolution < 1
        )
        seen += [f"β off by {100 * self.beta_resolution:.2g}%"] * (self.beta_resolution < 0.95)
        return f"{basis} Nine times in ten, that would show {', or '.join(seen)}." if seen else basis

    def __str__(self) -> str:
        cause = self.cause and f"Likely cause: {self.cause}"
        return "\n".join(filter(None, [f"{self.verdict.upper()}: {self.message}", cause, self.power]))

    __repr__ = __str__


def judge_states(
    model: Model, states: NDArray[Any], world: str, *, rng: Seed = None, progress: Progress = None
) -> SampleReport:
    """``check_samples`` for a stack in the model's order, with spins as ±1 or edges as 0/1."""
    if world == "subgraph":
        model.require_balanced(NO_SUBGRAPH)
    if (size := model.n + len(model.edges)) > MAX_SIZE:
        raise IsingError(
            f"The model has {size:,} nodes and edges, past the limit of {MAX_SIZE:,}. Use fewer."
        )
    # Not the seed's own stream, from which these very samples may have been drawn.
    generator = np.random.default_rng(require_rng(rng).integers(2**62, size=4))
    if world == "spins" and states.dtype != np.int8 and not (states == -1).any():
        states = np.where(states == 0, -1, states)  # so that a stray value among 0 and 1 is the one named
    report = SampleReport(model, world, len(states), "inconclusive", "")
    if (row := first_illegal_row(model, states, world)) is not None:
        rule = broken_rule(model, states[row], world)
        message = f"Row {row}: {rule[0].lower()}{rule[1:]} Rows count from 0."
        return replace(report, verdict="fail", message=message, row=row, state=states[row])
    if len(states) < FEWEST_ROWS:
        return replace(report, message=_too_few(len(states), len(states)))
    rows = Rows(model, world, states.astype(np.int8 if world == "spins" else bool, copy=False))
    if len(rows.distinct[0]) == 1 and count_flips(model, world=world):
        frozen = (
            "Every row is the same, which is no evidence. Check that the program moves, or use a milder β."
        )
        return replace(report, message=frozen, effective_samples=1)
    if (period := period_of(rows)) < FEWEST_ROWS:
        return replace(report, message=f"The rows repeat every {period}. Check the program's random numbers.")
    return _test_law(report, rows[:period] if period < len(rows) else rows, generator, progress)


def _test_law(report: SampleReport, rows: Rows, rng: np.random.Generator, progress: Progress) -> SampleReport:
    found = estimates(rows)
    wanted = max(int(4 * worth(found, len(rows))), 2000)
    reference, against = reference_for(rows.model, rows.world, wanted, rng, part(progress, 0, 5, 3))
    kept, untested = rows, 0.0
    if reference:
        kept, reference, untested = same_side(rows, reference)
        found = found if kept is rows else estimates(kept)
    slowest = len(kept) / worth(found, len(kept))
    if reference:
        comparison = Comparison(kept, reference, slowest)
        report, wrong = _measured(report, comparison, against, untested), comparison.chance < FALSE_ALARM
        drifts = any(one.problem == DRIFTING for one in found)
        if drifts and Comparison(kept[len(kept) // 2 :], reference, 1).chance > FALSE_ALARM:
            return replace(report, verdict="fail", message="The law changes along the rows.", cause=BURN_IN)
        if not wrong:
            return _not_wrong(report, untested, drifts)
    local = (
        local_test(_as_spins(rows, rng), slowest, copies=not reference)
        if rows.world == "spins" or not reference
        else None
    )
    if local and not reference:
        against = "the law of each spin given its neighbours"
        report = replace(
            report, against=against, effective_samples=len(rows) / slowest, findings=(local.worst,)
        )
        if local.chance > FALSE_ALARM:
            message = (
                "Each spin has the right law given its neighbours, but this frustrated model is too large "
                "and too cold for a reference to test the rest. Check the program on a smaller graph."
            )
            return replace(report, message=message)
    cause = Suspects(rows, slowest, int(rng.integers(2**62)), part(progress, 3, 5, 2)).likeliest()
    if not cause and local and local.chance > 0.05 and local.gaps.errors[0]:  # or no neighbour pulls at all
        cause = UNSETTLED
    return replace(report, verdict="fail", message=f"The law is wrong: {report.findings[0]}.", cause=cause)


def _measured(report: SampleReport, comparison: Comparison, against: str, untested: float) -> SampleReport:
    return replace(
        report,
        effective_samples=comparison.worth,
        resolution=max(comparison.resolution, untested),
        beta_resolution=comparison.beta_resolution,
        against=against,
        findings=tuple(comparison.findings),
        comparison=comparison,
    )


def _not_wrong(report: SampleReport, untested: float, drifts: bool) -> SampleReport:
    if report.effective_samples < FEWEST_DRAWS:
        return replace(report, message=_too_few(report.rows, report.effective_samples))
    if drifts:
        return replace(
            report, message="The rows drift, so their error bars cannot be trusted. Run for longer."
        )
    if untested > 0.01 + 2 / math.sqrt(report.rows):
        remedy = "Use a cluster move" if report.model.has_field else "Flip each row whole on a fair coin"
        message = (
            "The rows hardly ever change the sign of their magnetization, as happens to a cold chain. "
            f"Within that sign, no fault shows. {remedy}, and check again."
        )
        return replace(report, message=message)
    return replace(report, verdict="pass", message="No test tells these samples from the model's law.")


def _too_few(rows: int, draws: float) -> str:
    counted = f"{rows:,} rows are" if rows != 1 else "One row is"
    if draws < rows / 2 or rows >= FEWEST_DRAWS:
        counted += f" so alike that they are worth about {draws:,.0f} independent draws, which is"
    remedy = f"Give at least {FEWEST_DRAWS} independent draws, or a chain worth as many."
    return f"{counted} too few to judge. {remedy}"


def _as_spins(rows: Rows, rng: np.random.Generator) -> Rows:
    if rows.world == "spins":
        return rows
    return Rows(rows.model, "spins", bonds_to_spins(rows.model, rows.states, rng=rng))
