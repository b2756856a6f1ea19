"""Search for the brackets most likely to win, or to pay.

Each simulated tournament comes with the scores that rivals reached in it. A bracket's value is how
often it passes them, with the step smoothed into a short ramp so that luck counts for less. Hill
climbs start from each plausible champion; the best go on with more simulations. Last, millions of
tournaments are sifted for the few in which our brackets come close, since only those can tell the
small picks apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bracket.kernels import in_threads
from bracket.messages import track
from bracket.pool import kernel
from bracket.pool.crowd import Crowd
from bracket.pool.moves import Choices
from bracket.pool.scoring import CHUNK, Outcomes, Scorer, best_scores
from bracket.tournament.simulator import Simulator

SEARCH_STREAM = 1  # `contest` judges the result on other streams
PART = 16 * CHUNK  # outcomes that share one bank of rivals
BANK = 1024  # rivals scored at once
MOST_RIVALS = 16 * BANK  # beyond this, the scores to beat are extrapolated
POOLS_PER_OUTCOME = 3
FIRST_PARTS, SECOND_PARTS, SIFTED_PARTS, KEPT_PARTS = 2, 8, 96, 8  # at an effort of 1
STARTS, FINALISTS = 10, 3
RAMP = 0.08  # half its length, in standard deviations of one bracket's score
MOST_STEPS = 40


@dataclass(frozen=True, eq=False)
class Trial:
    outcomes: Outcomes
    marks: np.ndarray  # (pools, places, outcomes): the best rivals' scores in a few sample pools


@dataclass(frozen=True, eq=False)
class Search:
    choices: Choices
    scorer: Scorer
    simulator: Simulator
    crowd: Crowd
    rivals: int
    prizes: np.ndarray
    expected: np.ndarray  # (slots, picks): expected points
    title: np.ndarray  # each team's chance
    effort: float
    seed: int
    threads: int | None

    def run(self, entries: int) -> np.ndarray:
        """(entries, slots), chosen one by one, then each again with the others fixed."""
        trials = self._trials(self._parts(SECOND_PARTS))
        few = trials[: self._parts(FIRST_PARTS)]
        likeliest = np.argsort(-self.title * self.choices.allowed[-1], kind="stable")[:STARTS]
        found = (self.choices.best(self.expected, champion) for champion in likeliest)
        starts = [bracket for bracket in found if bracket is not None]
        starts = starts or [self.choices.best(self.expected)]  # type: ignore[list-item]
        chosen: list[np.ndarray] = []
        for _ in track(range(entries), "Choosing entries", entries):
            climbed = self._climb_each(starts, self._goal(few, chosen))
            starts = [bracket for _, bracket in climbed]
            chosen.append(self._climb_each(starts[:FINALISTS], self._goal(trials, chosen))[0][1])
        if entries > 1:
            self._revise(chosen, trials)
        self._revise(chosen, self._sifted(chosen, trials))
        return np.array(chosen)

    def _parts(self, usual: int) -> int:
        return max(1, round(usual * self.effort))

    def _simulate(self, *stream: int) -> Outcomes:
        return self.scorer.outcomes(
            self.simulator.sample(PART, (self.seed, SEARCH_STREAM, *stream), 1)
        )

    def _trials(self, parts: int) -> list[Trial]:
        def trial(part: int) -> Trial:
            return self._against_rivals(self._simulate(0, part), (0, part))

        return list(in_threads(trial, range(parts), self.threads))

    def _against_rivals(self, outcomes: Outcomes, stream: tuple[int, ...]) -> Trial:
        rng = np.random.default_rng([self.seed, SEARCH_STREAM, *stream])
        places = len(self.prizes)
        size = min(self.rivals, MOST_RIVALS // 4)
        pools = max(POOLS_PER_OUTCOME, min(BANK, 32 * size) // size) if size == self.rivals else 4
        marks = np.full((pools, places, outcomes.winners.shape[1]), -1, self.scorer.units.dtype)
        for start in range(0, pools * size, BANK):
            bank = self.crowd.sample(min(BANK, pools * size - start), rng)
            pool_of = (start + np.arange(len(bank))) // size
            for columns, scores in self.scorer.chunks(self.scorer.plan(bank), outcomes):
                for pool in range(pool_of[0], pool_of[-1] + 1):
                    rows = slice(*np.searchsorted(pool_of, [pool, pool + 1]))
                    merged = np.vstack([marks[pool, :, columns], best_scores(scores[rows], places)])
                    marks[pool, :, columns] = best_scores(merged, places)
        if size < self.rivals:
            # The best score grows about evenly with the logarithm of the pool's size.
            together = best_scores(marks.reshape(-1, marks.shape[2]), places)
            growth = (together - marks.mean(axis=0)).mean() / np.log(pools)
            return Trial(outcomes, marks + round(growth * np.log(self.rivals / size)))
        groups = np.array_split(np.sort(marks, axis=0), POOLS_PER_OUTCOME)
        return Trial(outcomes, np.rint([g.mean(axis=0) for g in groups]).astype(marks.dtype))

    def _sifted(self, chosen: list[np.ndarray], trials: list[Trial]) -> list[Trial]:
        """Fresh outcomes, without those in which all our brackets are far behind."""
        brackets = np.array(chosen)
        sample = self.crowd.sample(64, np.random.default_rng([self.seed, SEARCH_STREAM, 2]))
        near = np.mean([self._lead(brackets, t.outcomes, t.marks[0, -1]) >= 0 for t in trials])
        parts = min(self._parts(SIFTED_PARTS), round(self._parts(KEPT_PARTS) / max(4 * near, 1e-3)))
        kept = self._parts(KEPT_PARTS)
        if parts < 2 * kept:
            return trials + self._more_trials(kept)

        def trial(part: int) -> Trial:
            winners = []
            for batch in range(parts // kept):
                outcomes = self._simulate(1, part, batch)
                lead = self._lead(
                    brackets,
                    outcomes,
                    self.scorer.scores(self.scorer.plan(sample), outcomes).max(axis=0),
                )
                closest = np.argsort(-lead, kind="stable")[: PART // (parts // kept) + 1]
                winners.append(outcomes.winners[:, closest])
            return self._against_rivals(
                self.scorer.outcomes(np.hstack(winners)[:, :PART].copy()), (1, part)
            )

        return list(in_threads(trial, range(kept), self.threads))

    def _more_trials(self, parts: int) -> list[Trial]:
        def trial(part: int) -> Trial:
            return self._against_rivals(self._simulate(3, part), (3, part))

        return list(in_threads(trial, range(parts), self.threads))

    def _lead(self, brackets: np.ndarray, outcomes: Outcomes, mark: np.ndarray) -> np.ndarray:
        return self.scorer.scores(self.scorer.plan(brackets), outcomes).max(axis=0) - mark

    def _goal(self, trials: Sequence[Trial], others: list[np.ndarray]) -> "Goal":
        """What one more bracket adds to the others.

        Our i-th best entry is among the first k if it passes the (k - i + 1)-th best rival. A new
        score s makes the i-th best clip(s, old i-th best, old (i - 1)-th best).
        """
        places, dtype = len(self.prizes), self.scorer.units.dtype
        steps = self.prizes - np.append(self.prizes[1:], 0)
        terms = [
            (i, k)
            for i in range(min(len(others) + 1, places))
            for k in range(i, places)
            if steps[k]
        ]
        half = max(1, round(RAMP * trials[0].marks[0, 0].std()))
        ramps = []
        for trial in trials:
            scores = (
                self.scorer.scores(self.scorer.plan(np.array(others)), trial.outcomes)
                if others
                else trial.marks[0, :0]
            )
            own = np.vstack(
                [np.full(trial.marks.shape[2], np.iinfo(dtype).max), best_scores(scores, places)]
            )
            ramps.append(
                np.array(
                    [
                        np.clip([pool[k - i] - half, pool[k - i] + half], own[i + 1], own[i])
                        for pool in trial.marks
                        for i, k in terms
                    ],
                    dtype,
                )
            )
        weights = np.tile([steps[k] for _, k in terms], len(trials[0].marks)).astype(float)
        return Goal(self.scorer, [trial.outcomes for trial in trials], ramps, weights)

    def _revise(self, chosen: list[np.ndarray], trials: list[Trial]) -> None:
        for index in track(range(len(chosen)), "Improving entries", len(chosen)):
            goal = self._goal(trials, chosen[:index] + chosen[index + 1 :])
            chosen[index] = self._climb(chosen[index], goal, self.threads)[1]

    def _climb_each(self, starts: list[np.ndarray], goal: "Goal") -> list[tuple[float, np.ndarray]]:
        """The distinct summits, best first."""
        if len(starts) > FINALISTS:
            summits = list(
                in_threads(lambda start: self._climb(start, goal, 1), starts, self.threads)
            )
        else:
            summits = [self._climb(start, goal, self.threads) for start in starts]
        distinct = {bracket.tobytes(): (value, bracket) for value, bracket in summits}
        return sorted(distinct.values(), key=lambda summit: -summit[0])

    def _climb(
        self, bracket: np.ndarray, goal: "Goal", threads: int | None
    ) -> tuple[float, np.ndarray]:
        """Try every move, then the good ones on top of each other, until none helps."""
        for _ in range(MOST_STEPS):
            neighbours, moves = self.choices.neighbours(bracket)
            value, *others = goal.values(np.vstack([bracket, neighbours]), threads)
            gains = np.array(others) - value
            stack, changed = [bracket], np.zeros(len(bracket), bool)
            for move in np.argsort(-gains, kind="stable")[: (gains > 0).sum()]:
                touched = neighbours[move] != bracket
                if not (touched & changed).any():
                    combined = self.choices.moved(stack[-1], moves[move : move + 1])
                    if self.choices.fits(combined)[0]:
                        stack.append(combined[0])
                        changed |= touched
            if len(stack) == 1:
                break
            bracket = stack[goal.values(np.array(stack), threads).argmax() if len(stack) > 2 else 1]
        return value, bracket


@dataclass(frozen=True, eq=False)
class Goal:
    scorer: Scorer
    outcomes: list[Outcomes]
    ramps: list[np.ndarray]  # see `kernel.add_ramps`
    weights: np.ndarray

    def values(self, brackets: np.ndarray, threads: int | None) -> np.ndarray:
        plan = self.scorer.plan(brackets)

        def of_part(part: int) -> np.ndarray:
            sums = np.zeros(len(brackets))
            for columns, scores in self.scorer.chunks(plan, self.outcomes[part]):
                kernel.add_ramps(scores, columns.start, self.ramps[part], self.weights, sums)
            return sums

        return np.sum(list(in_threads(of_part, range(len(self.outcomes)), threads)), axis=0)
