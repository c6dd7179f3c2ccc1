/* Compares gpu_remainder with fmod, on every pair of edge cases and on pseudo-random bit patterns. */
#include <math.h>
#include <stdio.h>
#include <string.h>

FLOAT gpu_remainder(FLOAT dividend, FLOAT divisor);

int main(void) {
    FLOAT values[300] = {0, -0.0, 1, 3, -3, 0.1, 1e10, -1e10, 3.4e38, 1e-45, 4e-45, 5e-324, 1.7e308, INFINITY, NAN};
    unsigned long state = 1, mismatch_count = 0;
    for (int index = 15; index < 300; index++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        memcpy(&values[index], &state, sizeof(FLOAT));
    }
    for (int pair = 0; pair < 300 * 300; pair++) {
        FLOAT dividend = values[pair / 300], divisor = values[pair % 300];
        FLOAT actual = gpu_remainder(dividend, divisor), expected = fmod(dividend, divisor);
        mismatch_count += isnan(expected) ? !isnan(actual) : memcmp(&actual, &expected, sizeof(FLOAT)) != 0;
    }
    printf("%lu mismatches\n", mismatch_count);
}
