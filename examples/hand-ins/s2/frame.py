# The mistake: it never asks whether the pieces are supported.
def solution(n: int, build_frame: list[list[int]]) -> list[tuple[int, int, int]]:
    pieces: set[tuple[int, int, int]] = set()
    for x, y, kind, builds in build_frame:
        if builds:
            pieces.add((x, y, kind))
        else:
            pieces.discard((x, y, kind))
    return sorted(pieces)
