"""Loads a solution, then calls its functions on request.

It only calls and reports. solution.py describes the protocol.
"""

import __future__

import ast
import contextlib
import inspect
import io
import json
import os
import sys
from functools import partial, wraps
from importlib.machinery import FileFinder, SourceFileLoader
from types import ModuleType
from typing import Any

TRAINERS = ("net_build", "simple_generalization", "k_fold_validation")
EMPTY = ("pass", "...", "return", "return None", "raise NotImplementedError")

replies, reports = os.fdopen(os.dup(0), encoding="utf-8"), os.dup(1)
solution = sys.modules["solution"] = ModuleType("solution")
modules = [solution]  # and those beside it that it imports
stubs: set[str] = set()  # names whose definition has no body
nets: list[Any] = []  # that create_neural_net has returned, the latest first
is_loading = True


class Refused(BaseException):
    """Not an Exception, which the solution might catch and try again."""


class Beside(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        modules.append(module)
        load(self.path, module)


def ask(*items: object) -> Any:
    """Report, and read the reply."""

    def as_data(x: Any) -> Any:
        if hasattr(x, "tolist"):
            return x.tolist()
        return float(x) if hasattr(x, "__float__") else repr(x)

    line = f"\x1eneuralobj {json.dumps(items, default=as_data)}\n"
    with open(reports, "wb", closefd=False) as pipe:
        pipe.write(line.encode())
    return json.loads(replies.readline())


def renew_streams() -> None:
    """The solution may have closed or replaced the last ones."""
    raw = io.FileIO(1, "w", closefd=False)
    sys.stdout = sys.stderr = io.TextIOWrapper(raw, "utf-8", "replace", write_through=True)


def explain(error: BaseException) -> str:
    return str(error) if isinstance(error, Refused) else f"{type(error).__name__}: {error}"


def refusing(trainer: Any) -> Any:
    @wraps(trainer)
    def guard(*arguments: object, **keywords: object) -> object:
        if is_loading:
            raise Refused("test runs are skipped")
        return trainer(*arguments, **keywords)

    return guard


def evaluate(statement: ast.stmt, file: str, names: dict[str, Any]) -> str | None:
    """Why it failed, if it did."""
    if isinstance(statement, ast.FunctionDef):
        body = statement.body[1:] if ast.get_docstring(statement) else statement.body
        is_stub = all(ast.unparse(line).partition("(")[0] in EMPTY for line in body)
        (stubs.add if is_stub else stubs.discard)(statement.name)
    before = {name: names.get(name) for name in TRAINERS}
    try:
        renew_streams()
        flags = __future__.annotations.compiler_flag
        exec(compile(ast.Module([statement], []), file, "exec", flags), names)
    except BaseException as error:
        return explain(error)
    for name in TRAINERS:
        if callable(names.get(name)) and names[name] is not before[name]:
            names[name] = refusing(names[name])
    return None


def load(file: str, module: ModuleType) -> None:
    """One statement at a time, so that a bad one costs nothing else."""
    text, module.__file__ = ask("source", file) or "", file
    try:
        statements = ast.parse(text, os.path.basename(file)).body
    except SyntaxError as error:
        ask("form", 0, (error.text or os.path.basename(file)).strip())
        ask("done", explain(error))
        return
    lines = text.split("\n")
    for place, statement in enumerate(statements):
        if ask("form", place, lines[statement.lineno - 1]):
            ask("done", evaluate(statement, file, vars(module)))


def find(name: str) -> Any:
    spelled = name.replace("-", "_")
    return None if spelled in stubs else getattr(solution, spelled, None)


def arity(name: str) -> list[int] | None:
    if not callable(function := find(name)):
        return None
    signature, counts = inspect.signature(function), []
    for count in range(100):
        with contextlib.suppress(TypeError):
            signature.bind(*range(count))
            counts.append(count)
    return [counts[0], counts[-1]] if counts else [99, 99]


def stand_in(name: str, original: Any, *arguments: object, **keywords: object) -> object:
    given = inspect.signature(original).bind(*arguments, **keywords).args if keywords else arguments
    return ask("stand-in", name.replace("_", "-"), given)


def call(name: str | int, stand_ins: list[str], arguments: list[object]) -> Any:
    """Report on the call, and give the next request."""
    names = [its.replace("-", "_") for its in stand_ins]
    originals = [(module, n, getattr(module, n, None)) for module in modules for n in names]
    for module, its_name, function in originals:
        setattr(module, its_name, partial(stand_in, its_name, function))
    try:
        renew_streams()
        value = (nets[name] if isinstance(name, int) else find(name))(*arguments)
        if name == "create-neural-net":
            nets.insert(0, value)
        return ask("value", value)
    except BaseException as error:
        return ask("error", explain(error))
    finally:
        for original in originals:
            setattr(*original)


def main() -> None:
    global is_loading
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    names, files = json.loads(replies.readline())
    folder, package = os.path.dirname(files[-1]), sys.argv[1]
    sys.path[:] = [*sys.path[1:], os.path.join(folder, ""), package]
    sys.path_importer_cache[sys.path[-2]] = FileFinder(folder, (Beside, [".py"]))
    sys.argv[:] = files[-1:]
    for file in files:
        load(file, solution)
    is_loading = False
    request = ask("value", list(map(arity, names)))
    while True:
        request = call(*request)


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        ask("broken", explain(error))
