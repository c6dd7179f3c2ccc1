#!/usr/bin/env python3
"""Time the kernels under `arrays=gpu` beside JAX, on an NVIDIA GPU.

Both times leave out the driver's start-up and compilation, and include generating the input and fetching the
checksum. Each is the median of the runs. The ratio is JAX / Roc, so above 1 means that Roc is faster. Roc's answer
must be the expected one. JAX may fuse and reorder float operations, so its answer is only reported as same or not.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jax  # type: ignore[import-not-found, unused-ignore]
import jax.numpy as jnp  # type: ignore[import-not-found, unused-ignore]
from jax import lax

Array = Any
KERNELS = Path(__file__).resolve().parent / "kernels"


def hash_indices(indices: Array) -> Array:
    first = (indices.astype(jnp.uint64) + jnp.uint64(1)) * jnp.uint64(0x9E3779B97F4A7C15)
    second = (first ^ (first >> 32)) * jnp.uint64(0xD6E8FEB86659FD93)
    return second ^ (second >> 32)


def generate_noise(start: int, count: int) -> Array:
    return (hash_indices(start + jnp.arange(count)) >> 11).astype(jnp.float64) / 2.0**53


def compute_checksum(values: Array) -> Array:
    bits = lax.bitcast_convert_type(values.ravel(), jnp.uint64)
    return jnp.sum(bits * (2 * jnp.arange(bits.size, dtype=jnp.uint64) + 1))


def run_convolve(width: int, height: int, pass_count: int) -> Array:
    binomial = jnp.array([1, 4, 6, 4, 1], jnp.int32)
    blur = jnp.outer(binomial, binomial)
    weights = jnp.stack([blur, (-2 * blur).at[2, 2].set(696)])
    hashes = hash_indices(jnp.arange(width * height)).reshape(height, width)
    tiles = (jnp.arange(width) // 16 + jnp.arange(height)[:, None] // 16) % 2 * 192

    def apply_filter(index: Array, image: Array) -> Array:
        padded = jnp.pad(image, 2, mode="edge").astype(jnp.int32)
        terms = [weights[index % 2, y, x] * padded[y : y + height, x : x + width] for y in range(5) for x in range(5)]
        return jnp.clip(sum(terms, 128) >> 8, 0, 255).astype(jnp.uint8)

    image = lax.fori_loop(0, pass_count, apply_filter, tiles.astype(jnp.uint8) + (hashes % 64).astype(jnp.uint8))
    return jnp.sum(image.astype(jnp.uint64) * hashes)


def run_diffusion(size: int, step_count: int) -> Array:
    def diffuse(_: Array, grid: Array) -> Array:
        here, around = grid[1:-1, 1:-1], grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:]
        return grid.at[1:-1, 1:-1].set(here + 0.1 * (around - 4.0 * here))

    return compute_checksum(lax.fori_loop(0, step_count, diffuse, generate_noise(0, size * size).reshape(size, size)))


def run_distances(row_count: int, column_count: int, dimension_count: int) -> Array:
    rows = generate_noise(0, row_count * dimension_count).reshape(row_count, 1, -1)
    columns = generate_noise(rows.size, column_count * dimension_count).reshape(1, column_count, -1)
    return compute_checksum(jnp.sqrt(jnp.sum(jnp.square(rows - columns), axis=2)))


def run_hamming(query_count: int, code_count: int, word_count: int) -> Array:
    words = hash_indices(jnp.arange((query_count + code_count) * word_count)).astype(jnp.uint32).reshape(-1, word_count)
    counts = lax.population_count(words[:query_count, None] ^ words[None, query_count:])
    return compute_checksum(jnp.min(jnp.sum(counts, axis=2, dtype=jnp.uint32), axis=1).astype(jnp.uint64))


def run_histogram(sample_count: int, bin_count: int, round_count: int) -> Array:
    terms = generate_noise(0, 3 * sample_count).reshape(-1, 3)
    samples = terms[:, 0] + terms[:, 1] + terms[:, 2]
    powers = jnp.cumprod(jnp.full(bin_count, 1000003, jnp.uint64))
    weights = jnp.concatenate([powers[-2::-1], jnp.ones(1, jnp.uint64)])

    def add_round(index: Array, checksum: Array) -> Array:
        low = 0.5 * index / round_count
        high = 3.0 - low
        bins = jnp.minimum(((samples - low) * (bin_count / (high - low))).astype(jnp.int32), bin_count - 1)
        bins = jnp.where((low <= samples) & (samples < high), bins, bin_count)
        counts = jnp.zeros(bin_count, jnp.uint32).at[bins].add(1, mode="drop")
        return checksum * powers[-1] + jnp.sum(jnp.cumsum(counts.astype(jnp.uint64)) * weights)

    return lax.fori_loop(0, round_count, add_round, jnp.uint64(0))


def run_mandelbrot(size: int, limit: int) -> Array:
    offsets = jnp.arange(size) * (2.5 / size)
    cx, cy = offsets - 2.0, offsets[:, None] - 1.25

    def iterate(_: Array, state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        x, y, count = state
        is_inside = x * x + y * y <= 4.0
        return jnp.where(is_inside, x * x - y * y + cx, x), jnp.where(is_inside, 2.0 * x * y + cy, y), count + is_inside

    zeros = jnp.zeros((size, size))
    return compute_checksum(lax.fori_loop(0, limit, iterate, (zeros, zeros, zeros.astype(jnp.uint64)), unroll=8)[2])


def run_map_chain(count: int, round_count: int) -> Array:
    goals = generate_noise(count, count)

    def pull_values(index: Array, values: Array) -> Array:
        gap = goals - values
        return values + jnp.clip(gap / jnp.sqrt(1.0 + gap * gap), -0.5, 0.5) * (1.0 / (index + 10))

    return compute_checksum(lax.fori_loop(0, round_count, pull_values, generate_noise(0, count)))


def run_matmul(size: int, round_count: int) -> Array:
    left = ((generate_noise(0, size * size) - 0.5) * jnp.sqrt(12.0 / size)).reshape(size, size)
    right = generate_noise(size * size, size * size).reshape(size, size)
    return compute_checksum(lax.fori_loop(0, round_count, lambda _, product: left @ product, right))


PEERS: dict[str, Callable[..., Array]] = {
    "convolve": run_convolve,
    "diffusion": run_diffusion,
    "distances": run_distances,
    "hamming": run_hamming,
    "histogram": run_histogram,
    "mandelbrot": run_mandelbrot,
    "map_chain": run_map_chain,
    "matmul": run_matmul,
}


def measure_roc(executable: Path, arguments: list[str], expected: str) -> dict[str, float]:
    """Return the statistics that the runtime reports."""
    environment = {**os.environ, "TERRACE_GPU_STATISTICS": "1"}
    done = subprocess.run([executable, *arguments], env=environment, capture_output=True, text=True, check=False)
    if done.stdout != expected:
        sys.exit(f"error: {executable} printed {done.stdout!r}, expected {expected!r}\n{done.stderr}")
    return {key: float(value) for key, value in (line.split(": ") for line in done.stderr.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("executables", type=Path, help="directory with each kernel's executable, under its name")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--small", action="store_true", help="use args-small and expected-small")
    options = parser.parse_args()
    # JAX would otherwise reserve most of the device's memory.
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax.config.update("jax_enable_x64", True)
    print(f"{jax.devices()[0].device_kind}\n{'kernel':<12}  launches    roc ms    jax ms   jax/roc  jax's answer")
    suffix, ratios = "-small" if options.small else "", []
    for name, peer in PEERS.items():
        arguments = (KERNELS / name / f"args{suffix}").read_text().split()
        expected = (KERNELS / name / f"expected{suffix}").read_text()
        run_peer = jax.jit(partial(peer, *map(int, arguments)))
        is_same = int(run_peer()) == int(expected)
        reports, peer_times = [], []
        for _ in range(options.runs):
            reports.append(measure_roc(options.executables / name, arguments, expected))
            start = time.perf_counter()
            int(run_peer())
            peer_times.append(time.perf_counter() - start)
        roc_time, peer_time = statistics.median(it["seconds"] for it in reports), statistics.median(peer_times)
        ratios.append(peer_time / roc_time)
        figures = f"{reports[0]['launches']:10.0f}{roc_time * 1e3:10.1f}{peer_time * 1e3:10.1f}{ratios[-1]:10.2f}"
        print(f"{name:<12}{figures}  {'same' if is_same else 'different'}", flush=True)
    print(f"{'geomean':<42}{statistics.geometric_mean(ratios):10.2f}")


if __name__ == "__main__":
    main()
