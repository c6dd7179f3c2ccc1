"""Bins floating-point samples over a sequence of ranges and takes the prefix sum of each histogram.

Arguments: sample_count bin_count round_count [--parallel]
"""

import sys
import time
from typing import Any

import numpy as np
from numba import get_num_threads, njit, prange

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


@inline
def sample_uniform(i: int) -> Any:
    return (hash_index(i) >> np.uint64(11)) / 9007199254740992.0


@compile_kernel
def generate_samples(sample_count: int) -> Array:
    samples = np.empty(sample_count)
    for i in prange(sample_count):
        first = 3 * np.int64(i)
        samples[i] = sample_uniform(first) + sample_uniform(first + 1) + sample_uniform(first + 2)
    return samples


@compile_kernel
def count_samples(samples: Array, low: float, high: float, bin_count: int, chunk_count: int) -> Array:
    """Return one histogram per chunk. Samples outside [low, high) are ignored."""
    scale = bin_count / (high - low)
    counts = np.zeros((chunk_count, bin_count), np.uint64)
    for index in prange(chunk_count):
        chunk = np.int64(index)
        chunk_samples = samples[chunk * samples.size // chunk_count : (chunk + 1) * samples.size // chunk_count]
        chunk_counts = counts[chunk]
        for i in range(chunk_samples.size):
            sample = chunk_samples[i]
            if low <= sample < high:
                # An unsigned index omits Numba's negative-index handling.
                chunk_counts[np.uint64(min(int((sample - low) * scale), bin_count - 1))] += np.uint64(1)
    return counts


@njit(cache=True, error_model="numpy")  # Always serial: each iteration depends on the previous one.
def update_checksum(checksum: Any, sums: Array) -> Any:
    for total in sums:
        checksum = checksum * np.uint64(1000003) + total
    return checksum


def run_benchmark(sample_count: int, bin_count: int, round_count: int) -> Any:
    samples = generate_samples(sample_count)
    chunk_count = get_num_threads() if PARALLEL else 1
    checksum = 0
    for index in range(round_count):
        margin = 0.5 * index / round_count
        counts = count_samples(samples, margin, 3.0 - margin, bin_count, chunk_count)
        checksum = update_checksum(np.uint64(checksum), counts.sum(axis=0).cumsum())
    return checksum


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run_benchmark(8, 4, 1)
    start = time.perf_counter()
    result = run_benchmark(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
