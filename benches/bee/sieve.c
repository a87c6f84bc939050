#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LIMIT = 50000000 };

int main(void) {
    bool *struck = calloc(LIMIT, sizeof(bool));
    int64_t found = 0, total = 0;
    for (int64_t n = 2; n < LIMIT; n++) {
        if (struck[n]) continue;
        found += 1;
        total += n;
        for (int64_t multiple = n * n; multiple < LIMIT; multiple += n) struck[multiple] = true;
    }
    printf("%lld,%lld\n", (long long)found, (long long)total);
}
