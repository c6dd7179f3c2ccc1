"""Conway's Life on a square grid whose edges wrap round.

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
def first_grid(n: int) -> Array:
    out = np.empty(n * n, np.uint8)
    for i in prange(n * n):
        out[i] = mix(i) & np.uint64(1)
    return out


@inline
def fate(up: Array, mid: Array, down: Array, left: int, col: int, right: int) -> Any:
    around = np.uint8(up[left] + up[col] + up[right] + down[left] + down[col] + down[right] + mid[left] + mid[right])
    return (around == 3) | ((around == 2) & (mid[col] == 1))


@kernel
def step(grid: Array, out: Array) -> None:
    n = grid.shape[0]
    for r in prange(n):
        row = np.int64(r)
        up, mid, down = grid[(row + n - 1) % n], grid[row], grid[(row + 1) % n]
        # With the edges apart, the inner loop vectorises.
        out[row, 0] = fate(up, mid, down, n - 1, 0, 1)
        for c in range(n - 2):
            out[row, c + 1] = fate(up, mid, down, c, c + 1, c + 2)
        out[row, n - 1] = fate(up, mid, down, n - 2, n - 1, 0)


def run(n: int, steps: int) -> Any:
    grid = first_grid(n).reshape(n, n)
    spare = np.empty_like(grid)
    for _ in range(steps):
        step(grid, spare)
        grid, spare = spare, grid
    return checksum(grid.ravel())


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run(4, 1)
    start = time.perf_counter()
    result = run(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
