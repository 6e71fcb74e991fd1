// Undoes the queries, last first, and keeps the rows and the columns that the ball can be in.
#include <stdio.h>

static int direction[200000];
static long long distance[200000];

int main(void) {
    long long size[2], low[2], high[2];
    int count;
    if (scanf("%lld %lld %lld %lld %d", &size[0], &size[1], &low[0], &low[1], &count) != 5) return 1;
    for (int i = 0; i < count; i++) {
        if (scanf("%d %lld", &direction[i], &distance[i]) != 2) return 1;
    }
    high[0] = low[0];
    high[1] = low[1];
    while (count-- > 0) {
        int axis = direction[count] < 2;
        long long last = size[axis] - 1;
        long long back = direction[count] % 2 ? -distance[count] : distance[count];
        // An end that touches the wall which stopped the ball stays there.
        if (back < 0 || low[axis] > 0) low[axis] += back;
        if (back > 0 || high[axis] < last) high[axis] += back;
        if (low[axis] < 0) low[axis] = 0;
        if (high[axis] > last) high[axis] = last;
        if (low[axis] > high[axis]) {
            puts("0");
            return 0;
        }
    }
    printf("%lld\n", (high[0] - low[0] + 1) * (high[1] - low[1] + 1));
}
