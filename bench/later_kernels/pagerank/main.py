"""PageRank on a random graph in compressed sparse rows.

Arguments: node_count round_count [--parallel]
"""

import sys
import time
from typing import Any

import numpy as np
from numba import njit, prange

Array = np.ndarray[Any, Any]
PARALLEL = "--parallel" in sys.argv
inline = njit(cache=True, error_model="numpy", inline="always")


def compile_kernel(f: Any) -> Any:
    # Numba's cache key ignores `parallel`, so each variant needs its own name.
    f.__qualname__ += "_parallel" if PARALLEL else "_serial"
    return njit(cache=True, error_model="numpy", parallel=PARALLEL)(f)


@inline
def hash_index(i: int) -> np.uint64:
    a = (np.uint64(i) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    b = (a ^ (a >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return b ^ (b >> np.uint64(32))


@compile_kernel
def generate_graph(node_count: int) -> tuple[Array, Array]:
    starts = np.zeros(node_count + 1, np.uint64)
    for node in range(node_count):
        starts[node + 1] = starts[node] + np.uint64(1) + hash_index(node) % np.uint64(24)
    sources = np.empty(np.int64(starts[node_count]), np.uint32)
    for edge in prange(sources.size):
        sources[edge] = hash_index(node_count + np.int64(edge)) % np.uint64(node_count)
    return starts, sources


@compile_kernel
def update_ranks(starts: Array, sources: Array, ranks: Array, updated: Array) -> None:
    for node in prange(ranks.size):
        total = 0.0
        for edge in range(starts[node], starts[np.int64(node) + 1]):
            total += ranks[sources[edge]]
        updated[node] = 0.15 + 0.068 * total


def run_benchmark(node_count: int, round_count: int) -> Any:
    starts, sources = generate_graph(node_count)
    ranks, spare = np.ones(node_count), np.empty(node_count)
    for _ in range(round_count):
        update_ranks(starts, sources, ranks, spare)
        ranks, spare = spare, ranks
    return ranks.view(np.uint64).sum()


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run_benchmark(4, 1)
    start = time.perf_counter()
    result = run_benchmark(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
