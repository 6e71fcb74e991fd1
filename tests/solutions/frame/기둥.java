// A package, a class with another name beside a public Main, statics, printing, and a List.
package 카카오.구현;

import java.util.*;

public class Main {
    public static void main(String[] arguments) {
        new 기둥과보().solution(new Scanner(System.in).nextInt(), new int[0][]);
    }
}

public final class 기둥과보 {
    static TreeSet<int[]> 벽 = new TreeSet<>(Arrays::compare);

    static boolean has(int... piece) {
        return 벽.contains(piece);
    }

    static boolean 서있다(int[] piece) {
        int x = piece[0], y = piece[1];
        if (piece[2] == 0) return y == 0 || has(x, y - 1, 0) || has(x, y, 1) || has(x - 1, y, 1);
        return has(x, y - 1, 0) || has(x + 1, y - 1, 0) || has(x - 1, y, 1) && has(x + 1, y, 1);
    }

    static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    public List<int[]> solution(int n, int[][] build_frame) {
        depth(200_000);
        for (int[] operation : build_frame) {
            int[] piece = Arrays.copyOf(operation, 3);
            Arrays.fill(operation, -1);
            if (!벽.remove(piece)) 벽.add(piece);
            if (!벽.stream().allMatch(기둥과보::서있다) && !벽.remove(piece)) 벽.add(piece);
        }
        System.out.println("returned - 2\n[] {");
        System.out.close();
        return new ArrayList<>(벽);
    }
}
