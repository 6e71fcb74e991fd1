"""The blocking client."""

from collections.abc import Generator, Iterable, Mapping
from typing import Any, Self

from . import _calls
from ._base import BaseClient
from ._effects import iterate, run
from ._key import AnswerKey
from ._packing import Case, Submission
from ._replies import Description, Explanation, Problem, Report, Result


class Client(BaseClient):
    """Calls a worker or a balancer. Threads may share it, and it stays usable after a fork."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancels the calls that are running, and closes the connection."""
        self._link.close()

    def solve(self, case: Case, *, strict: bool = False) -> Result:
        """Solves one case, and judges its `output` if it has one. An invalid case raises."""
        return run(_calls.solve(self._link, case, strict))

    def evaluate(
        self, cases: Iterable[Case], *, strict: bool = False
    ) -> Generator[Result, None, None]:
        """One result for each case, in order. An invalid case gets a result with an `error`.

        The cases are drawn lazily, on another thread. Stopping early cancels the call.
        """
        return iterate(_calls.evaluate(self._link, cases, strict))

    def generate(
        self,
        problem: Problem,
        *,
        seed: int | None = None,
        count: int | None = None,
        families: Iterable[str] = (),
    ) -> Generator[dict[str, Any], None, None]:
        """The test set that `gridjudge generate` writes. By default: seed 1, count 100."""
        return iterate(_calls.generate(self._link, problem, seed, count, families))

    def answer_key(self, tests: Iterable[Case], *, wide: bool = False) -> AnswerKey:
        """Solves a test set once, for `grade_one` and `grade`. An unsound set raises."""
        return run(_calls.answer_key(self._link, tests, wide))

    def grade_one(
        self, key: AnswerKey, id: str | int, outputs: Mapping[Any, object], *, detail: bool = False
    ) -> Report:
        """Scores one submission, from each test's id and output.

        An output is text, bytes, a returned value, a `Failure`, or None if it is missing.
        """
        return run(_calls.grade_one(self._link, key, id, outputs, detail))

    def grade(
        self,
        tests: Iterable[Case] | AnswerKey,
        submissions: Iterable[Submission],
        *,
        wide: bool = False,
        detail: bool = False,
    ) -> Generator[Report, None, None]:
        """One report for each submission, in order. They are drawn as `evaluate` draws cases."""
        return iterate(_calls.grade(self._link, tests, submissions, wide, detail))

    def explain(
        self,
        case: Case,
        *,
        strict: bool = False,
        first_step: int = 0,
        page_size: int = 100,
        picture: bool = False,
    ) -> Explanation:
        """One page of a case's steps. Give its `next_step` as `first_step` to get the next."""
        return run(_calls.explain(self._link, case, strict, first_step, page_size, picture))

    def describe(self) -> Description:
        """The worker's version, problems and limits."""
        return run(_calls.describe(self._link))
