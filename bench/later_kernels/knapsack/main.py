"""The 0/1 knapsack problem, by dynamic programming over capacities.

Arguments: item_count capacity [--parallel]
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
def add_item(best: Array, updated: Array, item: int) -> None:
    weight: Any = min(1 + np.int64(hash_index(2 * item) % np.uint64(500)), best.size)
    value = np.int32(hash_index(2 * item + 1) % np.uint64(1000))
    for capacity in range(weight):
        updated[capacity] = best[capacity]
    without, output = best[weight:], updated[weight:]
    for index in prange(output.size):
        output[index] = max(without[index], np.int32(best[index] + value))


def run_benchmark(item_count: int, capacity: int) -> Any:
    best, spare = np.zeros(capacity + 1, np.int32), np.empty(capacity + 1, np.int32)
    for item in range(item_count):
        add_item(best, spare, item)
        best, spare = spare, best
    return best[capacity]


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run_benchmark(2, 4)
    start = time.perf_counter()
    result = run_benchmark(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
