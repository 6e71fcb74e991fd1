#include <cstdio>
#include <vector>

int pick(std::vector<std::vector<int>>& rows) {
    return rows.at(rows.size())[0];
}

int forever(volatile int* above) {
    volatile int here[64] = {*above};
    return forever(here) + here[1];
}

long long solution(int n, int m, int x, int y, std::vector<std::vector<int>> queries) {
    if (n == 7001) return pick(queries);
    if (n == 7013) return forever(&n);
    for (volatile int i = 0; n == 7027;) i = 1;
    while (n == 7039) queries.emplace_back(1 << 22, 1);
    while (n == 7057) printf("%100d\n", n);
    return 1;
}
