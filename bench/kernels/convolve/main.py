"""Alternates 5x5 blur and sharpen filters over an 8-bit image, clamping coordinates and results.

Arguments: width height pass_count [--parallel]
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


# The weights of each filter sum to 256.
BLUR_WEIGHTS = np.array(
    [
        [1, 4, 6, 4, 1],
        [4, 16, 24, 16, 4],
        [6, 24, 36, 24, 6],
        [4, 16, 24, 16, 4],
        [1, 4, 6, 4, 1],
    ],
    np.int32,
)
SHARPEN_WEIGHTS = np.array(
    [
        [-2, -8, -12, -8, -2],
        [-8, -32, -48, -32, -8],
        [-12, -48, 696, -48, -12],
        [-8, -32, -48, -32, -8],
        [-2, -8, -12, -8, -2],
    ],
    np.int32,
)


@compile_kernel
def generate_image(width: int, height: int) -> Array:
    """Return a checkerboard of 16 x 16 tiles with additive noise."""
    image = np.empty((height, width), np.uint8)
    for row in prange(height):
        y = np.int64(row)
        for x in range(width):
            noise = np.int64(hash_index(y * width + x) % np.uint64(64))
            image[y, x] = (x // 16 + y // 16) % 2 * 192 + noise
    return image


@compile_kernel
def apply_filter(source: Array, target: Array, weights: Array) -> None:
    """Coordinates outside the image select the nearest edge pixel."""
    height, width = source.shape
    for row in prange(height):
        y = np.int64(row)
        for x in range(width):
            total = 128
            for dy in range(5):
                source_y = min(max(int(y) + dy - 2, 0), height - 1)
                for dx in range(5):
                    source_x = min(max(x + dx - 2, 0), width - 1)
                    # Unsigned indices omit Numba's negative-index handling.
                    index: Any = (np.uint64(source_y), np.uint64(source_x))
                    total += weights[dy, dx] * source[index]
            target[y, x] = min(max(total >> 8, 0), 255)


@compile_kernel
def compute_checksum(pixels: Array) -> np.uint64:
    total = np.uint64(0)
    for i in prange(pixels.size):
        total += np.uint64(pixels[i]) * hash_index(i)
    return total


def run_benchmark(width: int, height: int, pass_count: int) -> Any:
    image = generate_image(width, height)
    result = np.empty_like(image)
    for index in range(pass_count):
        apply_filter(image, result, BLUR_WEIGHTS if index % 2 == 0 else SHARPEN_WEIGHTS)
        image, result = result, image
    return compute_checksum(image.ravel())


if __name__ == "__main__":
    sizes = [int(arg) for arg in sys.argv[1:] if arg != "--parallel"]
    run_benchmark(8, 8, 2)
    start = time.perf_counter()
    result = run_benchmark(*sizes)
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
    print(result)
