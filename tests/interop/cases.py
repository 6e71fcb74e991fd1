"""Cases whose answers follow from how they are built, so that none comes from the worker."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from harness import ROOT, Json

BILLION = 10**9
OFFICIAL = ROOT / "tests/cases/official.jsonl"


class Known(NamedTuple):
    input: Json
    answer: object


def corner(ups: list[int], lefts: list[int]) -> Known:
    """A ball that only moves up and left reaches the corner from as far as it moves in all."""
    queries = [[2, distance] for distance in ups] + [[0, distance] for distance in lefts]
    answer = min(sum(ups) + 1, BILLION) * min(sum(lefts) + 1, BILLION)
    return Known({"n": BILLION, "m": BILLION, "x": 0, "y": 0, "queries": queries}, str(answer))


def lone_app(side: int, seed: int) -> Known:
    """One small app, pushed right, moves one cell and wraps."""
    app, row, column = seed % 97 + 1, seed // side % side, seed % side

    def board(at: int) -> list[list[int]]:
        return [[app * ((r, c) == (row, at)) for c in range(side)] for r in range(side)]

    return Known({"board": board(column), "commands": [[app, 1]]}, board((column + 1) % side))


def lone_pillar(x: int) -> Known:
    """A pillar on the ground stands."""
    return Known({"n": 100, "build_frame": [[x, 0, 0, 1]]}, [[x, 0, 0]])


def mixed(index: int) -> Known:
    match index % 3:
        case 0:
            return lone_app(2, index)
        case 1:
            return corner([index], [7])
        case _:
            return lone_pillar(index % 101)


# Odd and above 2^53, so a double cannot hold it.
HUGE = Known(corner([999_999_998], [999_999_998]).input, "999999998000000001")
# After a move to the right, the ball cannot be in column 0.
ZERO = Known({"n": 2, "m": 2, "x": 0, "y": 0, "queries": [[1, 1]]}, "0")
# A beam with nothing under it is ignored.
EMPTY = Known({"n": 5, "build_frame": [[1, 1, 1, 1]]}, [])
# The target is off the grid.
INVALID: Json = {"n": 2, "m": 2, "x": 2, "y": 0, "queries": [[1, 1]]}


def write_lines(path: Path, objects: Iterable[Json]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(item) + "\n" for item in objects)
    return path


def write_batch(path: Path, batch: Iterable[Known]) -> Path:
    return write_lines(path, ({"id": f"c{i}"} | case.input for i, case in enumerate(batch)))


def result(index: int, case: Known) -> Json:
    """The line that a client must print for a case that `write_batch` wrote."""
    return {"index": index, "id": f"c{index}", "answer": case.answer}


def official_results() -> list[Json]:
    examples = [json.loads(line) for line in OFFICIAL.read_text().splitlines()]
    assert examples
    return [
        {"index": i, "id": e["id"], "answer": str(e["result"]) if "queries" in e else e["result"]}
        for i, e in enumerate(examples)
    ]
