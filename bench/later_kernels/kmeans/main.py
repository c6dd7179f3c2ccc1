"""Lloyd's k-means clustering of points in three dimensions.

Arguments: point_count cluster_count round_count [--parallel]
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
def assign_labels(points: Array, centers: Array) -> Array:
    labels = np.empty(points.shape[0], np.uint64)
    for i in prange(points.shape[0]):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        best_index, best_distance = 0, 4.0
        for index in range(centers.shape[0]):
            dx, dy, dz = x - centers[index, 0], y - centers[index, 1], z - centers[index, 2]
            distance = dx * dx + dy * dy + dz * dz
            if distance < best_distance:
                best_index, best_distance = index, distance
        labels[i] = best_index
    return labels


@njit(cache=True, error_model="numpy")  # Always serial: the sums of floats keep their order.
def move_centers(points: Array, labels: Array, cluster_count: int) -> Array:
    sums = np.zeros((cluster_count, 4))
    for i in range(labels.size):
        for axis in range(3):
            sums[labels[i], axis] += points[i, axis]
        sums[labels[i], 3] += 1.0
    return sums[:, :3] / np.maximum(sums[:, 3:], 1.0)


def run_benchmark(point_count: int, cluster_count: int, round_count: int) -> int:
    points = sample_uniform(0, 3 * point_count).reshape(point_count, 3)
    centers = points[:cluster_count]
    for _ in range(round_count):
        centers = move_centers(points, assign_labels(points, centers), cluster_count)
    checksum = 0
    for bits in (centers[:, 0] + centers[:, 1] + centers[:, 2]).view(np.uint64):
        checksum = (checksum * 31 + int(bits)) % 2**64
    return checksum


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run_benchmark(4, 2, 1)
    start = time.perf_counter()
    result = run_benchmark(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
