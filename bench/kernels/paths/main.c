// Shortest paths between all pairs of a dense graph (Floyd-Warshall), for several graphs.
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

static void shorten(uint32_t *table, size_t n) {
    for (size_t via = 0; via < n; via++)
        for (size_t from = 0; from < n; from++) {
            uint32_t first_leg = table[from * n + via];
            for (size_t to = 0; to < n; to++) {
                uint32_t length = first_leg + table[via * n + to];
                if (length < table[from * n + to]) table[from * n + to] = length;
            }
        }
}

static uint64_t run(size_t n, size_t graphs) {
    uint32_t *table = malloc(n * n * sizeof *table);
    uint64_t total = 0;
    for (size_t graph = 0; graph < graphs; graph++) {
        for (size_t i = 0; i < n * n; i++) table[i] = mix(graph * n * n + i) % 1000 + 1;
        shorten(table, n);
        for (size_t i = 0; i < n * n; i++) total += table[i] * (2 * i + 1);
    }
    return total;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("arguments: n graphs\n", stderr);
        return 2;
    }
    printf("%" PRIu64 "\n", run(atol(argv[1]), atol(argv[2])));
}
