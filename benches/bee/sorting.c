#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 3000000 };

static void quicksort(int64_t *xs, int64_t low, int64_t high) {
    if (low >= high) return;
    int64_t pivot = xs[(low + high) / 2], i = low, j = high;
    while (i <= j) {
        while (xs[i] < pivot) i += 1;
        while (xs[j] > pivot) j -= 1;
        if (i <= j) {
            int64_t held = xs[i];
            xs[i] = xs[j];
            xs[j] = held;
            i += 1;
            j -= 1;
        }
    }
    quicksort(xs, low, j);
    quicksort(xs, i, high);
}

int main(void) {
    int64_t *xs = calloc(COUNT, sizeof(int64_t)), seed = 42, check = 0;
    for (int64_t k = 0; k < COUNT; k++) {
        seed = seed * 48271 % 2147483647;
        xs[k] = seed;
    }
    quicksort(xs, 0, COUNT - 1);
    for (int64_t k = 0; k < COUNT; k++) check = (check * 31 + xs[k]) % 1000000007;
    printf("%lld\n", (long long)check);
}
