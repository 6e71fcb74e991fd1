"""Each language's linter and type checker, on its example and on these tests."""

import subprocess
from pathlib import Path

import pytest

from harness import BUILD_TIMEOUT_SECONDS, EXAMPLES

CHECKS = {
    # gofmt's exit status does not tell in every version.
    "go": "! gofmt -d *.go | grep . && go vet .",
    # The compiler runs with -Xlint:all -Werror.
    "java": "mvn --quiet --batch-mode compile && mvn --batch-mode -ntp checkstyle:check",
}


def check(command: str, folder: Path) -> None:
    subprocess.run(command, shell=True, cwd=folder, check=True, timeout=BUILD_TIMEOUT_SECONDS)


# The checkers need the stubs and packages that building the client leaves.
@pytest.mark.usefixtures("client")
def test_lint_example(language: str) -> None:
    check(CHECKS[language], EXAMPLES / language)


def test_lint_these_tests() -> None:
    check("ruff check . && ruff format --diff . && mypy --strict *.py", Path(__file__).parent)
