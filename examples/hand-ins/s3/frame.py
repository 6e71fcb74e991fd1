# The mistake: the list is too short for any piece.
def solution(n: int, build_frame: list[list[int]]) -> list[list[int]]:
    pieces: list[list[int]] = []
    for index, operation in enumerate(build_frame):
        pieces[index] = operation[:3]
    return pieces
