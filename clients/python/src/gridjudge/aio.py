"""The asyncio client."""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Mapping
from typing import Any, Self

from . import _calls
from ._base import BaseClient
from ._effects import Source, iterate_async, run_async
from ._key import AnswerKey
from ._packing import Case, Submission
from ._replies import Description, Explanation, Problem, Report, Result

__all__ = ["Client"]


class Client(BaseClient):
    """`gridjudge.Client` for asyncio. It also takes async iterables, and is tied to no loop."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Cancels the calls that are running, and closes the connection."""
        await asyncio.to_thread(self._link.close)

    async def solve(self, case: Case, *, strict: bool = False) -> Result:
        """Solves one case, and judges its `output` if it has one. An invalid case raises."""
        return await run_async(_calls.solve(self._link, case, strict))

    def evaluate(
        self, cases: Source[Case], *, strict: bool = False
    ) -> AsyncGenerator[Result, None]:
        """One result for each case, in order. An invalid case gets a result with an `error`.

        The cases are drawn lazily, in another task or thread. Stopping early cancels the call.
        """
        return iterate_async(_calls.evaluate(self._link, cases, strict))

    def generate(
        self,
        problem: Problem,
        *,
        seed: int | None = None,
        count: int | None = None,
        families: Iterable[str] = (),
    ) -> AsyncGenerator[dict[str, Any], None]:
        """The test set that `gridjudge generate` writes. By default: seed 1, count 100."""
        return iterate_async(_calls.generate(self._link, problem, seed, count, families))

    async def answer_key(self, tests: Source[Case], *, wide: bool = False) -> AnswerKey:
        """Solves a test set once, for `grade_one` and `grade`. An unsound set raises."""
        return await run_async(_calls.answer_key(self._link, tests, wide))

    async def grade_one(
        self, key: AnswerKey, id: str | int, outputs: Mapping[Any, object], *, detail: bool = False
    ) -> Report:
        """Scores one submission, from each test's id and output.

        An output is text, bytes, a returned value, a `Failure`, or None if it is missing.
        """
        return await run_async(_calls.grade_one(self._link, key, id, outputs, detail))

    def grade(
        self,
        tests: Source[Case] | AnswerKey,
        submissions: Source[Submission],
        *,
        wide: bool = False,
        detail: bool = False,
    ) -> AsyncGenerator[Report, None]:
        """One report for each submission, in order. They are drawn as `evaluate` draws cases."""
        return iterate_async(_calls.grade(self._link, tests, submissions, wide, detail))

    async def explain(
        self,
        case: Case,
        *,
        strict: bool = False,
        first_step: int = 0,
        page_size: int = 100,
        picture: bool = False,
    ) -> Explanation:
        """One page of a case's steps. Give its `next_step` as `first_step` to get the next."""
        return await run_async(
            _calls.explain(self._link, case, strict, first_step, page_size, picture)
        )

    async def describe(self) -> Description:
        """The worker's version, problems and limits."""
        return await run_async(_calls.describe(self._link))
