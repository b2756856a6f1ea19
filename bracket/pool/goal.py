"""What one more bracket adds to our others: how often it passes the rivals' scores.

The step from losing to winning is smoothed into a short ramp, so that luck counts for less. Our
i-th best entry is among the first k if it passes the (k - i + 1)-th best rival, and a new score s
makes the i-th best clip(s, old i-th best, old (i - 1)-th best).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bracket.kernels import in_threads
from bracket.pool import kernel
from bracket.pool.scoring import Outcomes, Scorer, best_scores
from bracket.pool.trials import PART, POOLS, Trial

RAMP = 0.08  # half its length, in standard deviations of the best rival's score


@dataclass(frozen=True, eq=False)
class Goal:
    scorer: Scorer
    parts: list[tuple[Outcomes, np.ndarray]]  # with their ramps: see `kernel.add_ramps`
    weights: np.ndarray

    @classmethod
    def of(
        cls, scorer: Scorer, prizes: np.ndarray, trials: Sequence[Trial], others: list[np.ndarray]
    ) -> Self:
        places, dtype = len(prizes), scorer.units.dtype
        steps = prizes - np.append(prizes[1:], 0)
        terms = [(i, k) for k in np.flatnonzero(steps) for i in range(min(len(others), k) + 1)]
        half = max(1, round(RAMP * trials[0].marks[0, 0].std()))
        parts = []
        for trial in trials:
            own = np.full((places + 1, PART), -1, dtype)
            own[0] = np.iinfo(dtype).max
            if others:
                scores = scorer.scores(scorer.plan(np.array(others)), trial.outcomes)
                own[1:] = best_scores(scores, places)
            ramps = [
                np.clip([pool[k - i] - half, pool[k - i] + half], own[i + 1], own[i])
                for pool in trial.marks
                for i, k in terms
            ]
            parts.append((trial.outcomes, np.array(ramps, dtype)))
        return cls(scorer, parts, np.tile([steps[k] for _, k in terms], POOLS).astype(float))

    def values(self, brackets: np.ndarray, threads: int | None, only: int = 0) -> np.ndarray:
        """On all the trials, or on `only` so many."""
        plan = self.scorer.plan(brackets)

        def of_part(part: tuple[Outcomes, np.ndarray]) -> np.ndarray:
            sums = np.zeros(len(brackets))
            for columns, scores in self.scorer.chunks(plan, part[0]):
                kernel.add_ramps(scores, columns.start, part[1], self.weights, sums)
            return sums

        return np.sum(list(in_threads(of_part, self.parts[: only or None], threads)), axis=0)
