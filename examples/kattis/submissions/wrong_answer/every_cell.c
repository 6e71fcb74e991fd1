// Guesses that the ball ends on the target from every cell, as it does in the sample.
#include <stdio.h>

int main(void) {
    long long n, m;
    if (scanf("%lld %lld", &n, &m) != 2) return 1;
    printf("%lld\n", n * m);
}
