// The mistake: it forgets that a wall brings several balls to one cell.
class Solution {
    public long solution(int n, int m, int x, int y, int[][] queries) {
        return 1;
    }
}
