// Points in space that each drift along the summed pull of all the others.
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

typedef struct { double x, y, z; } Point;

static double noise(uint64_t i) { return (double)(mix(i) >> 11) / 9007199254740992.0; }

static Point drift(Point p, const Point *points, size_t n) {
    Point sum = {0, 0, 0};
    for (size_t j = 0; j < n; j++) {
        double dx = points[j].x - p.x, dy = points[j].y - p.y, dz = points[j].z - p.z;
        double square = dx * dx + dy * dy + dz * dz + 0.01, scale = 1.0 / (square * sqrt(square));
        sum = (Point){sum.x + dx * scale, sum.y + dy * scale, sum.z + dz * scale};
    }
    return (Point){p.x + sum.x * 0.000001, p.y + sum.y * 0.000001, p.z + sum.z * 0.000001};
}

static uint64_t run(size_t n, size_t steps) {
    Point *points = malloc(n * sizeof *points), *spare = malloc(n * sizeof *spare);
    for (size_t i = 0; i < n; i++) points[i] = (Point){noise(3 * i), noise(3 * i + 1), noise(3 * i + 2)};
    for (size_t s = 0; s < steps; s++) {
        Point *next = spare;
        for (size_t i = 0; i < n; i++) next[i] = drift(points[i], points, n);
        spare = points;
        points = next;
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < n; i++) {
        double total = points[i].x + points[i].y + points[i].z;
        uint64_t bits;
        memcpy(&bits, &total, sizeof bits);
        sum += bits * (2 * i + 1);
    }
    return sum;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("arguments: n steps\n", stderr);
        return 2;
    }
    printf("%" PRIu64 "\n", run(atol(argv[1]), atol(argv[2])));
}
