"""The exact law of a function's output on one model, found by following every sequence of its coins."""

import heapq
import itertools
from typing import Any

import numpy as np
from scipy.special import bdtr, bdtrc

from ising_core.analysis.checking.rules import broken_rule
from ising_core.analysis.checking.runs import Run, Runner
from ising_core.exact.enumeration import enumerate_law
from ising_core.model import Model

TOLERANCE = 1e-9  # in total variation: rounding, and nothing more
MOST_RUNS = 2**15  # on one model
LOOP_COINS = 800_000  # over edges³, once the coins turn out to have no bound
FALSE_ALARM = 1e-8  # on one model, where some runs had to be sampled
_REPEATS = 64


class Outputs:
    """What a function makes of the source world's exact law.

    A loop that ends with probability 1 has infinitely many runs. The likeliest are followed, and the rest,
    whose share is ``sampled``, are drawn at random.
    """

    def __init__(self, runner: Runner[Any], model: Model, source: str, target: str) -> None:
        self.runner, self.model, self.target = runner, model, target
        law, starts = enumerate_law(model, world=target), enumerate_law(model, world=source)
        self.states, self.exact = law.states, law.probabilities
        self._index = {tuple(state): row for row, state in enumerate(law.states.tolist())}
        # One more place than there are states, for the runs that end in none.
        self._followed, self._drawn = np.zeros((2, len(self.exact) + 1))
        self.examples: dict[int, Run] = {}  # for each place, the likeliest of the runs with most coins
        self.runs, self.sampled, self._coins, self._loops = 0, 0.0, 0, False
        self.broken: Run | None = None
        # A branch is a run's coins up to one that falls the other way.
        self._order = itertools.count()
        self._branches = [
            (-chance, next(self._order), Run(model, start), -1)
            for start, chance in zip(starts.states, starts.probabilities.tolist(), strict=True)
        ]
        heapq.heapify(self._branches)
        self._follow()
        if self._branches and not self.broken:
            self._sample()
        if self.broken or self.is_wrong:  # chance from elsewhere would explain either
            for run in list(self.examples.values())[:_REPEATS] * _REPEATS:
                self._repeat(run)

    @property
    def observed(self) -> Any:
        """The probability of each state. It sums to less than 1 if some runs end in none."""
        return (self._followed + self.sampled * self._drawn / max(self._drawn.sum(), 1))[:-1]

    @property
    def distance(self) -> float:
        """The total-variation distance from the target's law."""
        return float(np.maximum(self.exact - self.observed, 0).sum())

    @property
    def excess(self) -> float:
        """The distance that the followed runs prove, whatever the others do."""
        return float(np.maximum(self._followed - np.append(self.exact, 0), 0).sum())

    @property
    def is_wrong(self) -> bool:
        """Whether the law is not the target's, for certain or beyond reasonable doubt."""
        if self.excess > TOLERANCE or self.sampled <= TOLERANCE:
            return self.excess > TOLERANCE
        # The sampled runs must make up what is missing, state by state and variable by variable.
        missing, draws = (self.exact - self._followed[:-1]) / self.sampled, self._drawn[:-1]
        chances = np.r_[missing, missing @ (self.states > 0)].clip(0, 1)
        counts, total = np.r_[draws, draws @ (self.states > 0)].astype(int), int(draws.sum())
        tails = np.minimum(bdtr(counts, total, chances), bdtrc(counts - 1, total, chances))
        return bool(2 * len(tails) * tails.min() < FALSE_ALARM)

    @property
    def _budget(self) -> int:
        return LOOP_COINS // max(len(self.model.edges), 3) ** 3

    @property
    def _hopeless(self) -> bool:
        return self.broken is not None and self.broken.fault in ("randomness", "endless")

    def _follow(self) -> None:
        while self._branches and self.runs < MOST_RUNS and not self._hopeless:
            if self._loops and (self._coins > self._budget or -self._branches[0][0] < TOLERANCE**2):
                break
            weight, _, parent, turn = heapq.heappop(self._branches)
            run, place = self._run(parent, turn)
            for k in range(turn + 1, len(run.heads)):
                chance = run.chances[k] if run.heads[k] else 1 - run.chances[k]
                if chance < 1 and weight:
                    heapq.heappush(self._branches, (weight * (1 - chance), next(self._order), run, k))
                weight *= chance
            self._followed[place] -= weight

    def _sample(self) -> None:
        totals = list(itertools.accumulate(-branch[0] for branch in self._branches))
        self.sampled, self._coins = totals[-1], 0
        while self.sampled > TOLERANCE and self._coins < self._budget and not self.broken:
            [(_, _, parent, turn)] = self.runner.random.choices(self._branches, cum_weights=totals)
            self._drawn[self._run(parent, turn)[1]] += 1

    def _run(self, parent: Run, turn: int) -> tuple[Run, int]:
        forced = [*parent.heads[:turn], not parent.heads[turn]] if turn >= 0 else []
        run = self.runner.run(self.model, parent.start, forced)
        self.runs += 1
        self._coins += len(run.heads) + 1
        self._loops |= len(run.heads) > 2 * (self.model.n + 1 + len(self.model.edges))
        place = self._place(run)
        if not self._loops and len(run.heads) > len(self.examples.get(place, run).heads):
            self.examples[place] = run
        self.examples.setdefault(place, run)
        if run.fault and (not self.broken or run.fault == "endless"):
            self.broken = run
        if run.chances[: turn + 1] != parent.chances[: turn + 1]:
            self._blame_chance(parent, "asked for other coins")
        elif self.runs <= _REPEATS:
            self._repeat(run)
        return run, place

    def _place(self, run: Run) -> int:
        if not run.fault:
            try:
                return self._index[run.result]
            except (KeyError, TypeError):
                run.fault, run.trouble = "illegal", broken_rule(self.model, run.result, self.target)
        return len(self.exact)

    def _repeat(self, run: Run) -> None:
        if self._hopeless:
            return
        again = self.runner.run(self.model, run.start, run.heads)
        if again.chances != run.chances:
            self._blame_chance(run, "asked for other coins")
        elif self._place(again) != self._place(run):
            self._blame_chance(run, "gave another result")

    def _blame_chance(self, run: Run, difference: str) -> None:
        if not self._hopeless:
            run.fault, run.trouble = (
                "randomness",
                f"Given the same state and the same outcomes, it {difference}",
            )
            self.broken = run
