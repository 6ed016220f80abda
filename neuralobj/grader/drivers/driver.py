"""Loads the files named on the command line, then calls their functions on request.

It only calls and reports. solution.py describes the protocol.
"""

import __future__

import _thread
import ast
import contextlib
import inspect
import json
import os
import signal
import sys
import threading
import types
from functools import partial
from typing import Any

TRAINERS = ("net_build", "simple_generalization", "k_fold_validation")
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Try)

requests, reports = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w")
solution = sys.modules["solution"] = types.ModuleType("solution")
names = vars(solution)
stubs: set[str] = set()  # names whose definition has no body
troubles: list[str] = []  # why definitions could not be loaded


def report(*items: object) -> None:
    def as_data(x: Any) -> Any:
        return (
            x.tolist() if hasattr(x, "tolist") else float(x) if hasattr(x, "__float__") else repr(x)
        )

    sys.stdout.flush()
    print("\nneuralobj", json.dumps(items, default=as_data), file=reports, flush=True)


def explain(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def refuse(*_: object, **__: object) -> None:
    raise RuntimeError("not while loading")


def evaluate(statement: ast.stmt, file: str) -> None:
    """A test call at the top level could run for minutes."""
    is_definition = isinstance(statement, DEFINITIONS)
    if isinstance(statement, ast.FunctionDef):
        empty = ("pass", "...", "return", "return None", "raise NotImplementedError")
        body = statement.body[1:] if ast.get_docstring(statement) else statement.body
        is_stub = all(ast.unparse(line).partition("(")[0] in empty for line in body)
        (stubs.add if is_stub else stubs.discard)(statement.name)
    held = {} if is_definition else {name: names[name] for name in TRAINERS if name in names}
    names.update(dict.fromkeys(held, refuse))
    timer = threading.Timer(60 if is_definition else 1, _thread.interrupt_main)
    try:
        timer.start()
        flags = __future__.annotations.compiler_flag
        exec(compile(ast.Module([statement], []), file, "exec", flags), names)
    except BaseException as error:
        troubles.extend([explain(error)] if is_definition else [])
    finally:
        timer.cancel()
        names.update({name: f for name, f in held.items() if names.get(name) is refuse})


def load(file: str) -> None:
    names["__file__"] = file
    try:
        with open(file, encoding="utf-8") as source:
            statements = ast.parse(source.read(), os.path.basename(file)).body
    except SyntaxError as error:
        return troubles.append(explain(error))
    for statement in statements:
        evaluate(statement, file)


def arity(name: str) -> list[int] | None:
    if name in stubs or not callable(names.get(name)):
        return None
    counts = []
    for count in range(100):
        with contextlib.suppress(TypeError):
            inspect.signature(names[name]).bind(*range(count))
            counts.append(count)
    return [counts[0], counts[-1]] if counts else [99, 99]


def stand_in(name: str, original: Any, *arguments: object, **keywords: object) -> object:
    given = inspect.signature(original).bind(*arguments, **keywords).args if keywords else arguments
    report("stand-in", name, given)
    return json.loads(requests.readline())


def call(name: str, stand_ins: list[str], arguments: list[object]) -> None:
    originals = {its_name: names.get(its_name) for its_name in stand_ins}
    names.update({its_name: partial(stand_in, its_name, f) for its_name, f in originals.items()})
    try:
        value = names["<net>" if name == "net" else name](*arguments)
        if name == "create_neural_net":
            names["<net>"] = value
        report("value", value)
    except BaseException as error:
        report("error", explain(error))
    names.update(originals)


def main() -> None:
    folder, package, *files = sys.argv[1:]
    sys.path[:] = [*sys.path[1:], folder, package]
    sys.argv[:] = files[-1:]
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # and not sys.stdout, which a solution may keep
    for file in files:
        load(file)
    sys.stdout.flush()
    os.dup2(2, 1)
    report("value", [list(map(arity, json.loads(requests.readline()))), troubles])
    for line in requests:
        call(*json.loads(line))


if __name__ == "__main__":
    main()
