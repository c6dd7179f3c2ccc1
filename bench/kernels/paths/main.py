"""Shortest paths between all pairs of a dense graph (Floyd-Warshall), for several graphs.

Arguments: n graphs [--parallel]
"""

import sys
import time
from typing import Any

import numpy as np
from numba import njit, prange

Array = np.ndarray[Any, Any]
PARALLEL = "--parallel" in sys.argv
inline = njit(cache=True, error_model="numpy", inline="always")


def kernel(f: Any) -> Any:
    # Numba's cache key ignores `parallel`, so each variant needs its own name.
    f.__qualname__ += "_parallel" if PARALLEL else "_serial"
    return njit(cache=True, error_model="numpy", parallel=PARALLEL)(f)


@inline
def mix(i: int) -> np.uint64:
    a = (np.uint64(i) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    b = (a ^ (a >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return b ^ (b >> np.uint64(32))


@kernel
def checksum(values: Array) -> np.uint64:
    total = np.uint64(0)
    for i in prange(values.size):
        total += np.uint64(values[i]) * (np.uint64(2) * np.uint64(i) + np.uint64(1))
    return total


@kernel
def weights(start: int, count: int) -> Array:
    out = np.empty(count, np.uint32)
    for i in prange(count):
        out[i] = mix(start + np.int64(i)) % np.uint64(1000) + np.uint64(1)
    return out


@kernel
def shorten(table: Array) -> None:
    n = table.shape[0]
    for via in range(n):
        onward = table[via].copy()
        for source in prange(n):
            row = table[source]
            first_leg = row[via]
            for to in range(n):
                row[to] = min(row[to], np.uint32(first_leg + onward[to]))


def run(n: int, graphs: int) -> Any:
    total = 0
    for graph in range(graphs):
        table = weights(graph * n * n, n * n)
        shorten(table.reshape(n, n))
        total += int(checksum(table))
    return total % 2**64


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run(4, 1)
    start = time.perf_counter()
    result = run(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
