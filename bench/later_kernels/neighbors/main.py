"""Counts the pairs of points that lie within a distance, among every second point and those after it.

Arguments: point_count [--parallel]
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
def count_pairs(xs: Array, ys: Array) -> int:
    count = 0
    for half in prange((xs.size + 1) // 2):
        first = 2 * np.int64(half)
        x, y, later_xs, later_ys = xs[first], ys[first], xs[first + 1 :], ys[first + 1 :]
        for second in range(later_xs.size):
            dx, dy = x - later_xs[second], y - later_ys[second]
            count += dx * dx + dy * dy < np.float32(0.01)
    return count


def run_benchmark(point_count: int) -> Any:
    xs, ys = (sample_uniform(start, point_count).astype(np.float32) for start in (0, point_count))
    return count_pairs(xs, ys)


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run_benchmark(4)
    start = time.perf_counter()
    result = run_benchmark(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
