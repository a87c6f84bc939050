#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 2000 };

static int64_t min(int64_t a, int64_t b) { return b < a ? b : a; }

static int64_t *strand(int64_t seed) {
    int64_t *bases = calloc(SIZE, sizeof(int64_t));
    for (int64_t k = 0; k < SIZE; k++) {
        seed = seed * 48271 % 2147483647;
        bases[k] = seed % 4;
    }
    return bases;
}

static int64_t distance(int64_t *a, int64_t *b, int64_t **table) {
    for (int64_t k = 0; k <= SIZE; k++) table[k][0] = table[0][k] = k;
    for (int64_t i = 1; i <= SIZE; i++) {
        for (int64_t j = 1; j <= SIZE; j++) {
            int64_t replaced = table[i - 1][j - 1] + (a[i - 1] != b[j - 1]);
            table[i][j] = min(min(replaced, table[i - 1][j] + 1), table[i][j - 1] + 1);
        }
    }
    return table[SIZE][SIZE];
}

int main(void) {
    int64_t **table = calloc(SIZE + 1, sizeof(int64_t *)), total = 0;
    for (int64_t k = 0; k <= SIZE; k++) table[k] = calloc(SIZE + 1, sizeof(int64_t));
    for (int64_t pair = 1; pair <= 30; pair++) total += distance(strand(pair), strand(pair + 1000), table);
    printf("%lld\n", (long long)total);
}
