"""A solution with a common mistake. `gridjudge test ball examples/solutions/ball.py` finds it."""


def solution(n: int, m: int, x: int, y: int, queries: list[list[int]]) -> int:
    top, bottom, left, right = x, x, y, y
    for direction, dx in reversed(queries):
        if direction == 0:
            left, right = left + dx if left else 0, min(right + dx, m - 1)
        elif direction == 1:
            left, right = max(left - dx, 0), right - dx if right < m - 1 else right
        elif direction == 2:
            top, bottom = top + dx if top else 0, min(bottom + dx, n - 1)
        else:
            top, bottom = max(top - dx, 0), bottom - dx if bottom < n - 1 else bottom
    return (bottom - top + 1) * (right - left + 1)
