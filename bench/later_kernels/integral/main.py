"""A box filter by way of a summed-area table, applied to its own output.

Arguments: n radius round_count [--parallel]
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
def generate_image(n: int) -> Array:
    pixels = np.empty(n * n, np.uint8)
    for i in prange(n * n):
        pixels[i] = hash_index(i)
    return pixels.reshape(n, n)


@compile_kernel
def filter_image(pixels: Array, radius: int) -> None:
    n = pixels.shape[0]
    table = np.zeros((n + 1, n + 1), np.uint32)
    for y in range(n):
        row_sum = np.uint32(0)
        for x in range(n):
            row_sum = np.uint32(row_sum + pixels[y, x])
            table[y + 1, x + 1] = table[y, x + 1] + row_sum
    for row in prange(n):
        center: Any = np.int64(row)
        top, bottom = table[max(center - radius, 0)], table[min(center + radius + 1, n)]
        for x in range(n):
            left, right = np.uint64(max(x - radius, 0)), np.uint64(min(x + radius + 1, n))
            pixels[row, x] += np.uint8(np.uint32(bottom[right] - bottom[left] - top[right] + top[left]) >> 4)


def run_benchmark(n: int, radius: int, round_count: int) -> Any:
    pixels = generate_image(n)
    for _ in range(round_count):
        filter_image(pixels, radius)
    return pixels.sum(dtype=np.uint64)


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run_benchmark(2, 1, 1)
    start = time.perf_counter()
    result = run_benchmark(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
