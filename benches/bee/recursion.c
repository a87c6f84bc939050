#include <stdint.h>
#include <stdio.h>

static int64_t fibonacci(int64_t n) {
    if (n < 2) return n;
    return fibonacci(n - 1) + fibonacci(n - 2);
}

static int64_t ackermann(int64_t m, int64_t n) {
    if (m == 0) return n + 1;
    if (n == 0) return ackermann(m - 1, 1);
    return ackermann(m - 1, ackermann(m, n - 1));
}

int main(void) {
    printf("%lld,%lld\n", (long long)fibonacci(40), (long long)ackermann(3, 9));
}
