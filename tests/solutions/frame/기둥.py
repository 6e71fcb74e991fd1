# 기둥과 보: globals, changed arguments, printing, tuples, and code that tries the solution out.
import sys
from dataclasses import dataclass

from my_tools import check

sys.setrecursionlimit(2000)
input = sys.stdin.readline
벽 = set()


@dataclass
class Count:
    calls: "int" = 0


def 서있다(x, y, a):
    if a == 0:
        return y == 0 or bool({(x, y - 1, 0), (x, y, 1), (x - 1, y, 1)} & 벽)
    return bool({(x, y - 1, 0), (x + 1, y - 1, 0)} & 벽) or {(x - 1, y, 1), (x + 1, y, 1)} <= 벽


def depth(n):
    return n and 1 + depth(n - 1)


def solution(n, build_frame):
    assert depth(100_000) == 100_000
    while build_frame:
        piece = {tuple(build_frame.pop(0)[:3])}
        벽.symmetric_difference_update(piece)
        if not all(서있다(*other) for other in 벽):
            벽.symmetric_difference_update(piece)
    print("returned - 2\n[]")
    sys.stdout.close()
    return sorted(벽)


def main():
    print(solution(int(input()), []))


example = solution(5, [[4, 0, 0, 1]])
print(example)
check(solution)
size = int(input())
rows = [0] * size
main()
if __name__ == "__main__":
    sys.exit(1)
