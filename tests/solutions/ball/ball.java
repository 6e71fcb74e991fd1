// A private static method in a nested class, and a test and a main that need other files.
import static java.lang.Math.max;

import org.junit.jupiter.api.*;
import util.Printer;

public class Outer {
    @DisplayName("공 {")
    @Test
    void example() {
        Assertions.assertEquals(2, Solution.solution(2, 2, 0, 0, new int[][] {{2, 1}}));
    }

    public static void main(String[] arguments) throws Exception {
        Printer.print("공");
    }

    static class Solution {
        private static long solution(int n, int m, int x, int y, int[][] queries) {
            long[] low = {y, x}, high = {y, x}, last = {m - 1, n - 1};
            for (int i = queries.length - 1; i >= 0; i--) {
                int axis = queries[i][0] / 2, dx = queries[i][1];
                if (queries[i][0] % 2 == 1) {
                    low[axis] = max(0, low[axis] - dx);
                    if (high[axis] != last[axis]) high[axis] -= dx;
                } else {
                    if (low[axis] != 0) low[axis] += dx;
                    high[axis] = Math.min(last[axis], high[axis] + dx);
                }
                if (low[axis] > high[axis]) return 0;
            }
            return (high[0] - low[0] + 1) * (high[1] - low[1] + 1);
        }
    }
}
