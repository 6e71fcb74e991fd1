class Solution {
    int pick(int[][] rows) {
        return rows[rows.length][0];
    }

    int forever(int n) {
        return 1 + forever(n);
    }

    public long solution(int n, int m, int x, int y, int[][] queries) {
        if (n == 7001) return pick(queries);
        if (n == 7013) return forever(n);
        while (n == 7027) {}
        for (var kept = new java.util.ArrayList<int[]>(); n == 7039; ) kept.add(new int[1 << 22]);
        while (n == 7057) System.out.println("x".repeat(100));
        return 1;
    }
}
