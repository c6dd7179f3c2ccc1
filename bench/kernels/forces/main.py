"""Points in space that each drift along the summed pull of all the others.

Arguments: n steps [--parallel]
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
def noise(n: int) -> Array:
    out = np.empty(n)
    for i in prange(n):
        out[i] = (mix(i) >> np.uint64(11)) / 9007199254740992.0
    return out


@kernel
def drift(points: Array) -> Array:
    out = np.empty_like(points)
    for i in prange(points.shape[0]):
        px, py, pz = points[i, 0], points[i, 1], points[i, 2]
        x = y = z = 0.0
        for j in range(points.shape[0]):
            dx, dy, dz = points[j, 0] - px, points[j, 1] - py, points[j, 2] - pz
            square = dx * dx + dy * dy + dz * dz + 0.01
            scale = 1.0 / (square * np.sqrt(square))
            x, y, z = x + dx * scale, y + dy * scale, z + dz * scale
        out[i, 0], out[i, 1], out[i, 2] = px + x * 0.000001, py + y * 0.000001, pz + z * 0.000001
    return out


def run(n: int, steps: int) -> Any:
    points = noise(3 * n).reshape(n, 3)
    for _ in range(steps):
        points = drift(points)
    return checksum((points[:, 0] + points[:, 1] + points[:, 2]).view(np.uint64))


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run(4, 1)
    start = time.perf_counter()
    result = run(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
