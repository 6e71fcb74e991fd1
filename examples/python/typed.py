"""Sends one case of each problem as typed columns, and prints the typed answers."""

import sys

from gridjudge.v1 import apps_pb2 as apps
from gridjudge.v1 import ball_pb2 as ball
from gridjudge.v1 import frame_pb2 as frame
from gridjudge.v1.case_pb2 import Answer, TestCase
from gridjudge.v1.judge_pb2 import EvaluateBatchRequest, Summary

from common import METADATA, connect, print_json

CASES = [
    # board = [[1,1,0],[1,1,0]], commands = [[1,4],[1,3],[1,2]]
    TestCase(
        id="apps",
        apps=apps.AppsInput(
            board=apps.Board(rows=2, columns=3, cells=[1, 1, 0, 1, 1, 0]),
            app_ids=[1, 1, 1],
            arrows=[apps.ARROW_UP, apps.ARROW_LEFT, apps.ARROW_DOWN],
        ),
    ),
    # queries = [[2,999999998],[0,999999998]]
    TestCase(
        id="ball",
        ball=ball.BallInput(
            n=10**9,
            m=10**9,
            x=0,
            y=0,
            directions=[ball.DIRECTION_UP, ball.DIRECTION_LEFT],
            distances=[999_999_998, 999_999_998],
        ),
    ),
    # build_frame = [[1,0,0,1],[1,1,1,1],[1,0,0,0]]
    TestCase(
        id="frame",
        frame=frame.FrameInput(
            n=5,
            xs=[1, 1, 1],
            ys=[0, 1, 0],
            kinds=[frame.PIECE_KIND_PILLAR, frame.PIECE_KIND_BEAM, frame.PIECE_KIND_PILLAR],
            actions=[
                frame.FRAME_ACTION_INSTALL,
                frame.FRAME_ACTION_INSTALL,
                frame.FRAME_ACTION_REMOVE,
            ],
        ),
    ),
]


def value(answer: Answer) -> object:
    """The answer as the statement writes it."""
    # An unset field reads as 0 or empty, which are also real answers, so ask which one is set.
    match answer.WhichOneof("value"):
        case "apps":
            cells, width = answer.apps.cells, answer.apps.columns
            return [cells[start : start + width] for start in range(0, len(cells), width)]
        case "ball":
            # Quoted, because many JSON readers would round it.
            return str(answer.ball)
        case "frame":
            return list(zip(answer.frame.xs, answer.frame.ys, answer.frame.kinds, strict=True))
        case other:
            raise ValueError(f"expected a typed answer, got {other}")


def main() -> None:
    summary: Summary | None = None
    with connect() as judge:
        for response in judge.EvaluateBatch(EvaluateBatchRequest(cases=CASES), metadata=METADATA):
            for result in response.results:
                if result.HasField("error"):
                    sys.exit(f"error: {result.id}: {result.error.message}")
                print_json({"id": result.id, "answer": value(result.answer)})
            if response.HasField("summary"):
                summary = response.summary

    if summary is None or summary.cases != len(CASES):
        sys.exit(f"error: no summary that matches {len(CASES)} cases")


if __name__ == "__main__":
    main()
