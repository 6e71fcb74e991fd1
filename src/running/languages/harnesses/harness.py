"""Runs a Python solution: each case in a fork of this process, which runs none of the user's code.

Arguments: the file, its name, the number of parameters, the stack in MiB, and perhaps the folder
of the user's own modules. Python 3.8 must be able to run this.
"""

from __future__ import annotations

import ast
import gc
import json
import linecache
import os
import signal
import sys
import traceback
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from types import CodeType, ModuleType
from typing import BinaryIO, NoReturn

REQUESTS, REPLIES = 3, 4
TRACEBACK_FRAMES = 12
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def frame(word: str, cause: str = "-", text: str = "") -> bytes:
    body = text.encode(errors="replace")
    return f"{word} {cause} {len(body)}\n".encode("ascii", "backslashreplace") + body


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement, without those that wait for a call."""
    yield node
    if not isinstance(node, FUNCTIONS):
        for child in ast.iter_child_nodes(node):
            yield from run_at_once(child)


def bound_names(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.split(".")[0])
    return names


def needed_names(nodes: list[ast.AST]) -> set[str]:
    """The names that must have a value before these nodes run."""
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    changed = bound_names(node.target for node in nodes if isinstance(node, ast.AugAssign))
    loops = (node.target for node in nodes if isinstance(node, (ast.For, ast.comprehension)))
    counters = bound_names(part for target in loops for part in ast.walk(target))
    return (read | changed) - counters


def mentions(nodes: Iterable[ast.AST], names: set[str]) -> bool:
    return any(getattr(node, "id", getattr(node, "attr", None)) in names for node in nodes)


def calls(nodes: Iterable[ast.AST], names: set[str]) -> bool:
    for node in nodes:
        if isinstance(node, ast.Call) and mentions(ast.walk(node.func), names):
            return True
        if isinstance(node, (ast.For, ast.comprehension)) and mentions([node.iter], {"stdin"}):
            return True
    return False


def driver_names(body: list[ast.stmt]) -> set[str]:
    """The names of what runs `solution` or reads input, directly or not."""
    names = {"solution", "input", "stdin", "open", "unittest"}
    while True:
        known = len(names)
        for statement in body:
            if isinstance(statement, ast.FunctionDef) and calls(ast.walk(statement), names):
                names.add(statement.name)
            elif isinstance(statement, ast.Assign):
                value = statement.value
                is_alias = isinstance(value, (ast.Name, ast.Attribute, ast.Lambda))
                if is_alias and mentions(ast.walk(value), names):
                    names |= bound_names(statement.targets)
        if len(names) == known:
            return names


def without_examples(body: list[ast.stmt]) -> list[ast.stmt]:
    """Drops the statements that try the solution out, and those that need their results."""
    drivers = driver_names(body)
    kept: list[ast.stmt] = []
    defined: set[str] = set()
    # Only what tries the solution out names it outside a function.
    lost = {"solution"}
    for statement in body:
        nodes = list(run_at_once(statement))
        bound = bound_names(nodes)
        if "solution" not in bound and (calls(nodes, drivers) or needed_names(nodes) & lost):
            lost |= bound - defined
        else:
            kept.append(statement)
            defined |= bound
            lost -= bound - {"solution"}
    return kept


def without_unused_imports(body: list[ast.stmt]) -> list[ast.stmt]:
    """They may be of modules that only the author has."""
    nodes = (node for statement in body for node in ast.walk(statement))
    used = {node.id for node in nodes if isinstance(node, ast.Name)} | {"*", "solution"}
    return [
        statement
        for statement in body
        if not isinstance(statement, (ast.Import, ast.ImportFrom))
        or getattr(statement, "module", None) == "__future__"
        or bound_names(statement.names) & used
    ]


def has_solution(body: list[ast.stmt], arity: int) -> bool:
    for statement in reversed(body):
        bound = bound_names(run_at_once(statement))
        if "solution" not in bound or isinstance(statement, ast.ClassDef):
            continue
        if not isinstance(statement, ast.FunctionDef) or statement.decorator_list:
            return True
        spec = statement.args
        most = len(spec.posonlyargs) + len(spec.args)
        return most - len(spec.defaults) <= arity and (arity <= most or spec.vararg is not None)
    return False


def import_libraries(body: list[ast.stmt]) -> None:
    """Saves each case the time. The user's own modules are not on the path yet."""
    for statement in body:
        # A failure comes again in the case, with its traceback.
        with suppress(Exception):
            if isinstance(statement, ast.Import):
                for alias in statement.names:
                    __import__(alias.name)
            elif isinstance(statement, ast.ImportFrom) and statement.module:
                __import__(statement.module)


def render(value: object, depth: int = 0) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, int) and not isinstance(value, bool):
        return str(int(value))
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes, Set, Mapping)):
        if depth > 2:
            return "..."
        return "[" + ",".join([render(item, depth + 1) for item in value]) + "]"
    return repr(value)


def describe(error: BaseException) -> str:
    steps = traceback.walk_tb(error.__traceback__)
    theirs = (step for step in steps if step[0].f_globals is not globals())
    last = deque(theirs, TRACEBACK_FRAMES)
    lines = ["Traceback (most recent call last):\n"]
    if len(last) == TRACEBACK_FRAMES:
        lines.append("  ...\n")
    lines += traceback.StackSummary.extract(iter(last)).format()
    message = "".join(traceback.format_exception_only(type(error), error))
    return "".join(lines)[-3000:] + message[:1000]


def answer(code: CodeType, request: bytes) -> bytes:
    module = sys.modules["solution"] = ModuleType("solution")
    module.__file__ = code.co_filename
    try:
        exec(code, module.__dict__)
        # Collecting garbage while the rows are made would triple the time.
        gc.disable()
        arguments = json.loads(request)
        gc.enable()
        return frame("returned", text=render(module.solution(*arguments)))
    except MemoryError:
        return frame("memory")
    except BaseException as error:
        cause = "exit" if isinstance(error, SystemExit) else type(error).__name__
        return frame("raised", cause, describe(error))


def run_child(code: CodeType, request: bytes, result: int) -> NoReturn:
    try:
        os.close(REQUESTS)
        os.close(REPLIES)
        reply = answer(code, request)
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            with suppress(Exception):
                if stream:
                    stream.flush()
        with open(result, "wb") as pipe:
            pipe.write(reply)
    finally:
        os._exit(0)


def read_frame(pipe: BinaryIO) -> tuple[bytes, bytes]:
    """Its header and its body. The header is empty at the end of the pipe."""
    header = pipe.readline()
    return header, pipe.read(int(header.split()[2])) if header else b""


def run_case(code: CodeType, request: bytes) -> bytes:
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        run_child(code, request, writer)
    os.close(writer)
    with open(reader, "rb") as pipe:
        header, body = read_frame(pipe)
    _, status = os.waitpid(child, 0)
    if os.WIFSIGNALED(status):
        name = signal.Signals(os.WTERMSIG(status)).name
        return frame("raised", name, f"Python was ended by {name}")
    return header + body or frame("raised", "exit", "The solution ended the program")


def allow_recursion(depth: int) -> None:
    """Solutions set a limit in order to raise it, so a lower one is ignored."""
    set_limit = sys.setrecursionlimit
    set_limit(depth)
    vars(sys)["setrecursionlimit"] = lambda limit: set_limit(max(limit, depth))


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    def send(reply: bytes) -> None:
        replies.write(reply)
        replies.flush()

    path, name, arity, stack_mib, *beside = sys.argv[1:]
    with open(path, encoding="utf-8") as file:
        lines = file.readlines()
    source = "".join(lines)
    linecache.cache[name] = (len(source), None, lines, name)
    try:
        tree = ast.parse(source, name)
        tree.body = without_unused_imports(without_examples(tree.body))
        code = compile(tree, name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        words = "".join(traceback.format_exception_only(type(error), error))
        return send(frame("unbuilt", text=words))
    if not has_solution(tree.body, int(arity)):
        words = f"{name} has no function named solution with {arity} parameters"
        return send(frame("unbuilt", text=words))
    send(frame("ready"))

    # NumPy would start a thread for each core of the host.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    del sys.path[0]
    import_libraries(tree.body)
    sys.stdout.flush()
    sys.path += beside
    sys.argv = [name]
    allow_recursion(int(stack_mib) * 4096)
    gc.freeze()
    while True:
        header, request = read_frame(requests)
        if not header:
            return
        send(run_case(code, request))


if __name__ == "__main__":
    with open(REQUESTS, "rb") as requests, open(REPLIES, "wb") as replies:
        serve(requests, replies)
