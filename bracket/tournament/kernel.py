"""The simulator's inner loops. `simulator` builds their tables and explains the method.

Each step is a short loop without branches over a block of tournaments. Indices are unsigned,
which spares numba's check for negative ones.
"""

import numpy as np

from bracket.kernels import kernel

BLOCK = 1024  # tournaments played side by side
LEVEL_BITS = 3  # a state is a team and its level of form: team << LEVEL_BITS | level

u32, u64 = np.uint32, np.uint64


@kernel
def refill(streams: np.ndarray, counter: int, words: np.ndarray) -> None:
    """One step of Doty-Humphrey's SFC64 for each of `streams` (3, n) uint64, into `words` (n,)."""
    a, b, c = streams[0], streams[1], streams[2]
    for i in range(len(words)):
        old_b, old_c = b[i], c[i]
        word = a[i] + old_b + u64(counter)
        a[i] = old_b ^ (old_b >> u64(11))
        b[i] = old_c + (old_c << u64(3))
        c[i] = ((old_c << u64(24)) | (old_c >> u64(40))) + word
        words[i] = word


@kernel
def play(
    tables: tuple[np.ndarray, ...], work: tuple[np.ndarray, ...], runs: int, record: np.ndarray
) -> None:
    """Play `runs` tournaments, adding to the two tallies. A node is a pod or a later game.

    tables: alias (pods, cells) uint32, each a threshold above the bits of its other cell
            masks (pods,) uint32, one less than the pod's number of cells
            survivors (pods, cells) uint16, the state that comes out of each cell
            feeders (games, 2) intp, the nodes that feed each later game
            thresholds (states, states) uint32, chances out of 2**31
    work:   streams (3, BLOCK / 2) uint64; words (BLOCK / 2,) uint64, and the same memory as
            random (BLOCK,) uint32; looked_up (BLOCK,) uint32; drawn (BLOCK,) uint16;
            states (nodes, BLOCK) uint16
            cell_tally (pods, cells) uint32; beats_tally (teams * teams,) uint32
    record: (nodes, runs) uint16, or (nodes, 0): each pod's cell and each later game's winner
    """
    alias, masks, survivors, feeders, thresholds = tables
    streams, words, random, looked_up, drawn, states, cell_tally, beats_tally = work
    pods, teams = len(masks), u32(len(thresholds) >> LEVEL_BITS)
    counter = 0
    for start in range(0, runs, BLOCK):
        size = min(BLOCK, runs - start)
        for node in range(len(states)):
            counter += 1
            refill(streams, counter, words)
            out = states[node]
            if node < pods:
                table, mask, tally, survivor = alias[node], masks[node], cell_tally[node], survivors[node]
                for i in range(size):
                    looked_up[i] = table[random[i] & mask]
                for i in range(size):
                    own, other = random[i], looked_up[i]
                    drawn[i] = (own if u32(own | mask) < other else other) & mask
                for i in range(size):
                    cell = drawn[i]
                    tally[cell] += 1
                    out[i] = survivor[cell]
            else:
                top, bottom = states[feeders[node - pods, 0]], states[feeders[node - pods, 1]]
                for i in range(size):
                    looked_up[i] = thresholds[top[i], bottom[i]]
                for i in range(size):
                    a, b = top[i], bottom[i]
                    winner = a if u32(random[i] >> 1) < looked_up[i] else b
                    out[i] = winner
                    drawn[i] = (winner >> LEVEL_BITS) * teams + ((a ^ b ^ winner) >> LEVEL_BITS)
                for i in range(size):
                    beats_tally[drawn[i]] += 1
            if record.shape[1]:
                for i in range(size):
                    record[node, u64(start + i)] = drawn[i]
