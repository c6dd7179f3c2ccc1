// Conway's Life on a square grid whose edges wrap round.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t i) {
    uint64_t a = (i + 1) * 0x9E3779B97F4A7C15u;
    uint64_t b = (a ^ (a >> 32)) * 0xD6E8FEB86659FD93u;
    return b ^ (b >> 32);
}

static void step(const uint8_t *restrict grid, uint8_t *restrict next, size_t n) {
    for (size_t row = 0; row < n; row++) {
        const uint8_t *up = grid + (row == 0 ? n - 1 : row - 1) * n, *mid = grid + row * n;
        const uint8_t *down = grid + (row + 1 == n ? 0 : row + 1) * n;
        for (size_t col = 0; col < n; col++) {
            size_t left = col == 0 ? n - 1 : col - 1, right = col + 1 == n ? 0 : col + 1;
            uint8_t around = up[left] + up[col] + up[right] + down[left] + down[col] + down[right] + mid[left] + mid[right];
            next[row * n + col] = around == 3 || (around == 2 && mid[col] == 1);
        }
    }
}

static uint64_t run(size_t n, size_t steps) {
    uint8_t *grid = malloc(n * n), *spare = malloc(n * n);
    for (size_t i = 0; i < n * n; i++) grid[i] = mix(i) & 1;
    for (size_t s = 0; s < steps; s++) {
        uint8_t *next = spare;
        step(grid, next, n);
        spare = grid;
        grid = next;
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < n * n; i++) sum += grid[i] * (2 * i + 1);
    return sum;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("arguments: n steps\n", stderr);
        return 2;
    }
    printf("%" PRIu64 "\n", run(atol(argv[1]), atol(argv[2])));
}
