PILLAR, BEAM = 0, 1


def stands(pieces: set[tuple[int, int, int]], x: int, y: int, kind: int) -> bool:
    left, right = (x - 1, y, BEAM) in pieces, (x + 1, y, BEAM) in pieces
    if (x, y - 1, PILLAR) in pieces:
        return True
    if kind == PILLAR:
        return y == 0 or left or (x, y, BEAM) in pieces
    return (x + 1, y - 1, PILLAR) in pieces or (left and right)


def solution(n: int, build_frame: list[list[int]]) -> list[tuple[int, int, int]]:
    pieces: set[tuple[int, int, int]] = set()
    for x, y, kind, builds in build_frame:
        changed = pieces | {(x, y, kind)} if builds else pieces - {(x, y, kind)}
        if all(stands(changed, *piece) for piece in changed):
            pieces = changed
    return sorted(pieces)
