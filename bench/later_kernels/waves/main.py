"""Counts the cells of a grid in which circular waves from several sources add up to more than 1.

Arguments: n source_count [--parallel]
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
def sample_uniform(start: int, count: int) -> Array:
    samples = np.empty(count)
    for i in prange(count):
        samples[i] = (hash_index(start + np.int64(i)) >> np.uint64(11)) / 9007199254740992.0
    return samples


@compile_kernel
def count_crests(n: int, sources: Array) -> int:
    count = 0
    for row in prange(n):
        for column in range(n):
            height = 0.0
            for index in range(sources.shape[0]):
                dx, dy = column / n - sources[index, 0], row / n - sources[index, 1]
                height += np.sin(60.0 * np.sqrt(dx * dx + dy * dy))
            count += height > 1.0
    return count


def run_benchmark(n: int, source_count: int) -> Any:
    return count_crests(n, sample_uniform(0, 2 * source_count).reshape(source_count, 2))


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run_benchmark(2, 1)
    start = time.perf_counter()
    result = run_benchmark(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
