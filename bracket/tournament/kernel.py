"""The simulator's inner loops. `simulator` builds their tables and explains the method.

Each step is a short loop without branches over a block of tournaments. Arithmetic, which
vectorises, is kept apart from table look-ups, which do not and are unrolled instead. Indices are
unsigned, which spares numba's check for negative ones.
"""

import numpy as np

from bracket.kernels import kernel

BLOCK = 512  # tournaments played side by side
UNROLL = 8
LEVEL_BITS = 3  # a state is a team and its level of form: team << LEVEL_BITS | level

u32, u64 = np.uint32, np.uint64


@kernel
def refill(streams: np.ndarray, counter: int, words: np.ndarray) -> None:
    """One step of Doty-Humphrey's SFC64 for each of `streams` (3, n) uint64, into `words` (n,)."""
    for i in range(len(words)):
        b, c = streams[1, i], streams[2, i]
        words[i] = word = streams[0, i] + b + u64(counter)
        streams[0, i] = b ^ (b >> u64(11))
        streams[1, i] = c + (c << u64(3))
        streams[2, i] = ((c << u64(24)) | (c >> u64(40))) + word


@kernel
def _look_up(table: np.ndarray, index: np.ndarray, found: np.ndarray) -> None:
    for start in range(0, BLOCK, UNROLL):
        for i in range(UNROLL):
            found[u64(start + i)] = table[index[u64(start + i)]]


@kernel
def _draw_cells(alias: np.ndarray, mask: int, work: tuple[np.ndarray, ...]) -> None:
    """A cell of the alias table for each random number, into `drawn`."""
    random, found, drawn = work
    for i in range(BLOCK):
        drawn[i] = random[i] & mask
    _look_up(alias, drawn, found)
    for i in range(BLOCK):
        own, other = random[i], found[i]
        drawn[i] = (own if u32(own | mask) < other else other) & mask


@kernel
def _play_games(
    thresholds: np.ndarray,
    teams: int,
    top: np.ndarray,
    bottom: np.ndarray,
    winners: np.ndarray,
    work: tuple[np.ndarray, ...],
) -> None:
    """The winning states into `winners`, and winner * teams + loser into `drawn`."""
    random, found, drawn = work
    for i in range(BLOCK):
        drawn[i] = top[i] * u32(teams << LEVEL_BITS) + bottom[i]
    _look_up(thresholds, drawn, found)
    for i in range(BLOCK):
        a, b = top[i], bottom[i]
        winners[i] = winner = a if u32(random[i] >> 1) < found[i] else b
        drawn[i] = (winner >> LEVEL_BITS) * u32(teams) + ((a ^ b ^ winner) >> LEVEL_BITS)


@kernel
def play(
    tables: tuple[np.ndarray, ...],
    teams: int,
    generator: tuple[np.ndarray, ...],
    work: tuple[np.ndarray, ...],
    states: np.ndarray,
    tallies: np.ndarray,
    runs: int,
    record: np.ndarray,
) -> None:
    """Play `runs` tournaments. A node is a pod or a later game; arrays are uint32 unless marked.

    tables:    alias (pods, cells); masks (pods,), each pod's number of cells less one;
               survivors (pods, cells), the state that comes out of each cell;
               feeders (later games, 2), their nodes; thresholds (states * states,), out of 2**31
    generator: streams (3, BLOCK / 2) and words (BLOCK / 2,), uint64
    work:      random, which is the memory of `words`, found and drawn, each (BLOCK,)
    states:    (nodes, BLOCK), room for each node's survivors
    tallies:   (pods + 1, width), added to: a row of cells per pod, then all the later games
    record:    (nodes, runs) uint16, to keep all that was drawn, or (nodes, 0)
    """
    alias, masks, survivors, feeders, thresholds = tables
    drawn, pods = work[2], len(masks)
    for start in range(0, runs, BLOCK):
        size = min(BLOCK, runs - start)
        for node in range(len(states)):
            refill(generator[0], start + node, generator[1])
            if node < pods:
                _draw_cells(alias[node], masks[node], work)
                _look_up(survivors[node], drawn, states[node])
            else:
                top, bottom = feeders[node - pods, 0], feeders[node - pods, 1]
                _play_games(thresholds, teams, states[top], states[bottom], states[node], work)
            tally = tallies[min(node, pods)]
            for group in range(size // UNROLL):
                for i in range(UNROLL):
                    tally[drawn[u64(group * UNROLL + i)]] += 1
            for i in range(size - size % UNROLL, size):
                tally[drawn[i]] += 1
            if record.shape[1]:
                for i in range(size):
                    record[node, u64(start + i)] = drawn[i]
