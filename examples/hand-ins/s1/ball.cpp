#include <algorithm>
#include <vector>

// How many places on a line of `size` cells end at `target`. `back` is the direction towards 0.
long long starts(long long size, long long target, int back,
                 const std::vector<std::vector<int>>& queries) {
    long long low = target, high = target;
    for (auto query = queries.rbegin(); query != queries.rend() && low <= high; ++query) {
        const int direction = (*query)[0], distance = (*query)[1];
        if (direction == back) {
            if (low > 0) low += distance;
            high = std::min(size - 1, high + distance);
        } else if (direction == back + 1) {
            if (high < size - 1) high -= distance;
            low = std::max(0LL, low - distance);
        }
    }
    return std::max(0LL, high - low + 1);
}

long long solution(int n, int m, int x, int y, std::vector<std::vector<int>> queries) {
    return starts(n, x, 2, queries) * starts(m, y, 0, queries);
}
