def pick(rows):
    return rows[len(rows)]


def forever(n):
    return 1 + forever(n)


def solution(n, m, x, y, queries):
    if n == 7001:
        return pick(queries)
    if n == 7013:
        return forever(n)
    while n == 7027:
        pass
    while n == 7039:
        queries.append(b"x" * 10**7)
    while n == 7057:
        print("x" * 100)
    return 1
