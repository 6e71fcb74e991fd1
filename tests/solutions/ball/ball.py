def starts(size, target, moves):
    low = high = target
    for forwards, dx in reversed(moves):
        if forwards:
            low, high = max(0, low - dx), high if high == size - 1 else high - dx
        else:
            low, high = low and low + dx, min(size - 1, high + dx)
        if low > high:
            return 0
    return high - low + 1


solution = lambda n, m, x, y, queries: starts(
    n, x, [(d % 2, dx) for d, dx in queries if d > 1]
) * starts(m, y, [(d % 2, dx) for d, dx in queries if d < 2])
