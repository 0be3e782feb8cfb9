"""Prints python/rushlight/_operators.pyi, from the catalogue of the package that it imports."""

import keyword
import re
from collections.abc import Iterator
from typing import NamedTuple

from rushlight import _native

HEAD = """\
# Generated from the operator catalogue by scripts/python_stubs.py.
# fmt: off
# ruff: noqa
# mypy: disable-error-code="overload-cannot-match, overload-overlap"
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional, TypeAlias, overload

import numpy.typing as npt

from rushlight._native import Tensor

_Array: TypeAlias = Tensor | npt.NDArray[Any]
_Number: TypeAlias = complex
_bool: TypeAlias = bool
_float: TypeAlias = float
_int: TypeAlias = int
_str: TypeAlias = str
"""
PLAIN = {"bool": "_bool", "float": "_float", "int": "_int", "str": "_str", "Optional": "Optional"}
GIVEN = PLAIN | {"Tensor": "_Array", "number": "_Number", "List": "Sequence"}
RETURNED = PLAIN | {"Tensor": "Tensor", "NoneType": "None", "List": "tuple", "Tuple": "tuple"}


class Argument(NamedTuple):
    name: str
    type: str
    has_default: bool
    is_keyword_only: bool
    takes_one_for_all: bool


def spelled(script_type: str, words: dict[str, str]) -> str:
    if any(word not in words for word in re.findall(r"\w+", script_type)):
        return "Any"
    return re.sub(r"\w+", lambda word: words[word[0]], script_type)


def parameter(argument: Argument) -> str:
    is_named_freely = argument.name.endswith(("dtype", "memory_format"))
    annotation = "Any" if is_named_freely else spelled(argument.type, GIVEN)
    if argument.takes_one_for_all:
        annotation += " | _int"
    name = argument.name + "_" * keyword.iskeyword(argument.name)
    return f"{name}: {annotation}" + " = ..." * argument.has_default


def result(results: list[Argument], classes: set[tuple[str, ...]]) -> str:
    if len(results) > 1 and results[0].name:
        classes.add(fields := tuple(each.name for each in results))
        return "_" + "_".join(fields)
    parts = [spelled(re.sub(r"List\[(\w+)\]", r"List[\1, ...]", r.type), RETURNED) for r in results]
    return f"tuple[{', '.join(parts)}]" if len(parts) > 1 else "".join(parts) or "None"


def parameter_lists(arguments: list[Argument]) -> Iterator[list[str]]:
    """With a list of sizes as one argument, and then as several."""
    positional = [each for each in arguments if not each.is_keyword_only]
    named = [parameter(each) for each in arguments if each.is_keyword_only]
    # Python allows no default before an argument that has none.
    required = max((i for i, each in enumerate(positional) if not each.has_default), default=-1)
    given = [
        parameter(each._replace(has_default=i > required)) for i, each in enumerate(positional)
    ]
    yield [*given, *["*"] * bool(named), *named]
    if (
        len(positional) == 1
        and positional[0].type == "List[int]"
        and not positional[0].takes_one_for_all
    ):
        yield [f"*{positional[0].name}: _int", *named]


def members(name: str, classes: set[tuple[str, ...]]) -> list[str]:
    definitions = {"view": {"(self, dtype: Any) -> Tensor": None}}.get(name, {})
    overloads = [
        row for space in ("aten", "prim") for row in _native.operator_overloads(f"{space}::{name}")
    ]
    for raw_arguments, results, is_property in overloads:
        arguments = [Argument(*each) for each in raw_arguments]
        receiver = next((each for each in arguments if each.name == "self"), None)
        receiver = receiver or next(iter(arguments), None)
        if receiver is None or receiver.type != "Tensor" or any(a.name == "out" for a in arguments):
            continue
        arguments.remove(receiver)
        returned = result([Argument(*each) for each in results], classes)
        if is_property:
            return ["@property", f"def {name}(self) -> {returned}: ..."]
        for parameters in parameter_lists(arguments):
            definitions[f"({', '.join(['self', *parameters])}) -> {returned}"] = None
    decorator = ["@overload"] * (len(definitions) > 1)
    return [line for each in definitions for line in (*decorator, f"def {name}{each}: ...")]


def stubs() -> str:
    classes: set[tuple[str, ...]] = set()
    names = {name.partition("::")[2] for name in _native.operator_names()}
    public = sorted(name for name in names if name[0] != "_" and "_backward" not in name)
    lines = [
        line for name in filter(_native.is_tensor_member, public) for line in members(name, classes)
    ]
    tuples = [
        f"class _{'_'.join(fields)}(NamedTuple):\n"
        + "".join(f"    {each}: Tensor\n" for each in fields)
        for fields in sorted(classes)
    ]
    body = "class OperatorMethods:\n" + "".join(f"    {line}\n" for line in lines)
    return "\n".join([HEAD, *tuples, body])


if __name__ == "__main__":
    print(stubs(), end="")
