// Macros over a keyword, globals with libc's names, a namespace, and a main that waits for input.
#include <cstdio>
#include <vector>
#define int long long
#define read 1

int fork[2], close[2], y1;

namespace ball {

int solution(int n, int m, int x, int y, const std::vector<std::vector<int>>& queries) {
    int size[] = {m, n};
    fork[0] = close[0] = y;
    fork[1] = close[1] = x;
    for (y1 = queries.size(); y1--;) {
        int axis = queries[y1][0] / 2, dx = queries[y1][read], last = size[axis] - 1;
        int &low = fork[axis], &high = close[axis];
        if (queries[y1][0] % 2) {
            low = low > dx ? low - dx : 0;
            if (high != last) high -= dx;
        } else {
            if (low) low += dx;
            high = high + dx < last ? high + dx : last;
        }
        if (low > high) return 0;
    }
    return (close[0] - fork[0] + 1) * (close[1] - fork[1] + 1);
}

}  // namespace ball

signed main() {
    while (getchar() != '\n') {}
}
