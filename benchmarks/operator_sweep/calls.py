"""Turns the schemas of the catalogue's operators into scripted functions and their arguments."""

import fnmatch
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from operator_sweep import families, inputs
from operator_sweep.inputs import Input

CATALOGUE = Path(__file__).resolve().parents[2] / "docs" / "operators.md"
# The other in-place and out= forms are left to their functional form.
IN_PLACE = "add_ mul_ relu_ copy_ fill_ clamp_ masked_fill_ index_put_ index_add_ scatter_ normal_"
WITH_OUT = "add mm cat"
# PyTorch trusts their offsets, and crashes on random ones.
UNCHECKED = "_convert_indices_from_*"
# What is not given by a family, and has no default.
BY_TYPE: dict[str, Any] = {"number": 2, "int": 2, "float": 2.0, "bool": False}
BY_NAME: dict[str, Any] = {"dim": -1, "output_mask": True, "mode": 0}
GRADIENTS = ("grad", "grad_in", "grad_out", "grad_output")
# Arguments that pick a variant, which only an overload that needs them gets.
ONLY_IF_NEEDED = ("dtype",)


class Unsuited(Exception):
    """There are no arguments for this overload."""


@dataclass
class Call:
    source: str
    arguments: list[Any]


@functools.cache
def pattern_of(globs: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, globs.split())))


def matches(name: str, globs: str) -> bool:
    return pattern_of(globs).match(name) is not None


def catalogue() -> Iterator[str]:
    """The operators, with their namespace unless that is aten."""
    for section in CATALOGUE.read_text().split("\n## ")[1:]:
        prefix = f"{section.split()[0]}::".removeprefix("aten::")
        for name, in_place in re.findall(r"`(\w+)(\[_\])?`", section):
            yield f"{prefix}{name}"
            if in_place and f"{name}_" in IN_PLACE.split():
                yield f"{prefix}{name}_"


@functools.cache
def overloads(operator: str) -> list[Any]:
    """PyTorch's schemas that take or give a tensor."""
    return [
        schema
        for schema in torch._C._jit_get_schemas_for_operator(
            operator if "::" in operator else f"aten::{operator}"
        )
        if re.search(r"\bTensor\b", str(schema).partition("(")[2])
        and not re.search(r"Dict\(|\bt\[\]|Tensor\[\]\(a!\)", str(schema))
        and (short_name(schema) in WITH_OUT.split() or not has_out(schema))
    ]


def has_out(schema: Any) -> bool:
    return any(each.is_write for each in schema.arguments[1:] if each.is_out or each.name == "out")


def short_name(schema: Any) -> str:
    return schema.name.partition("::")[2]


@functools.cache
def family_values(operator: str, size: str) -> dict[str, Any]:
    space, _, name = operator.partition("::")
    names = {f"{space}::", name, name.removesuffix("_"), name.removesuffix("_backward")}
    values: dict[str, Any] = {}
    for globs, row in families.rows(size):
        if any(matches(each, globs) for each in names):
            values |= row
    return values


@functools.cache
def producer_of(name: str) -> list[str]:
    found = (text for glob, text in families.PRODUCERS.items() if matches(name, glob))
    return next(found, "").format(name.removesuffix("_backward")).split()


def as_type(value: Any, kind: str, length: int) -> Any:
    """The value as an argument of this type, or None if it cannot be one."""
    if kind.startswith("Optional["):
        return as_type(value, kind[9:-1], length)
    if kind.startswith("List["):
        items = value if isinstance(value, list) else [value] * length
        converted = [as_type(item, kind[5:-1], 1) for item in items]
        return None if any(item is None for item in converted) else converted
    accepted: dict[str, tuple[type, ...]] = {
        "Tensor": (Input, torch.Tensor),
        "number": (int, float),
        "float": (float,),
        "int": (int, torch.dtype),
        "bool": (bool,),
        "str": (str,),
    }
    return value if type(value) in accepted.get(kind, ()) else None


def choose(argument: Any, values: dict[str, Any]) -> Any:
    """None leaves the argument to its default, or is the value of an optional one."""
    kind, has_default = str(argument.type), argument.has_default_value()
    if has_default and argument.name in ONLY_IF_NEEDED:
        return None
    given = values.get(argument.name, ())
    offers = list(given) if isinstance(given, tuple) else [given]
    if not has_default and given is not None:
        is_optional = kind.startswith("Optional[")
        offers.append(BY_NAME.get(argument.name))
        if not is_optional:
            offers += [values["x"], BY_TYPE.get(kind)]
    length = 2 if "Tensor" in kind else 1 if argument.name == "dim" else argument.N or 1
    for offer in offers:
        if (value := as_type(offer, kind, length)) is not None:
            return value
    if has_default or kind.startswith("Optional["):
        return None
    raise Unsuited("no rule gives an argument")


class Binder:
    """Makes the arguments of one size, dtype and layout. Only the first tensor is strided."""

    def __init__(self, size: str, dtype: torch.dtype, strided: bool) -> None:
        self.size, self.dtype, self.strided = size, dtype, strided

    def call(self, schema: Any) -> Call:
        try:
            bound = self.bind(schema, self.values_for(schema))
        except (RuntimeError, IndexError) as error:
            raise Unsuited("PyTorch cannot make the arguments") from error
        parameters, arguments, words = [], [], []
        by_keyword = False
        for argument, value in bound:
            if value is None and argument.has_default_value():
                by_keyword = True
                continue
            word = repr(value) if "Tensor" not in str(argument.type) else "None"
            if "Tensor" in str(argument.type) and value is not None:
                word = f"the_{argument.name}"
                kind = str(argument.type) if isinstance(value, list) else "Tensor"
                parameters.append(f"{word}: {kind}")
                arguments.append(value)
            words.append(f"{argument.name}={word}" if by_keyword or argument.kwarg_only else word)
        if not arguments and any(argument.name == "dtype" for argument in schema.arguments):
            words.append(f"dtype={self.dtype}")
        elif not arguments and self.dtype != torch.float32:
            raise Unsuited("it has no dtype")
        body = f"torch.ops.{schema.name.replace('::', '.')}({', '.join(words)})"
        return Call(f"def f({', '.join(parameters)}):\n    return {body}\n", arguments)

    def bind(self, schema: Any, values: dict[str, Any]) -> list[tuple[Any, Any]]:
        made: list[torch.Tensor] = []

        def realize(value: Any, is_written: bool) -> Any:
            if isinstance(value, list):
                return [realize(item, is_written) for item in value]
            if isinstance(value, Input):
                value = inputs.make(value, self.dtype, self.strided and not made, len(made))
                made.append(value)
            return torch.empty(0, dtype=self.dtype) if is_written else value

        return [(each, realize(choose(each, values), each.is_out)) for each in schema.arguments]

    def values_for(self, schema: Any) -> dict[str, Any]:
        is_costly = self.size == "large" and matches(short_name(schema), families.COSTLY)
        size = "medium" if is_costly else self.size
        values = family_values(schema.name, size)
        if not (words := producer_of(short_name(schema))):
            return values
        producer, *result_names = words
        producing = family_values(f"aten::{producer}", size)
        bound = self.bind(overloads(producer)[0], producing)
        (_, first), *others = bound
        keywords = {a.name: v for a, v in others if v is not None or not a.has_default_value()}
        results = getattr(torch.ops.aten, producer)(first, **keywords)
        results = results if isinstance(results, tuple) else (results,)
        return (
            producing
            | values
            | {each.name: value for each, value in bound if torch.is_tensor(value)}
            | dict.fromkeys(GRADIENTS, Input(tuple(results[0].shape), inputs.uniform))
            | dict.fromkeys(("input_size", "input_sizes"), list(first.shape))
            | dict(zip(result_names, results), input_dtype=self.dtype)
        )
