"""Compares many one-line expressions over the same tensors with PyTorch, in one program."""

import re

import pytest
import torch
from harness import assert_same, map_tensors


def entries(table):
    """The expressions of a table that has one to a line, or several between semicolons."""
    return [entry.strip() for entry in re.split(r"[;\n]", table) if entry.strip()]


def program(expressions, names):
    parameters = ", ".join(f"{name}: torch.Tensor" for name in names)
    results = "".join(f"        {expression},\n" for expression in expressions)
    return f"import torch\ndef forward({parameters}):\n    return (\n{results}    )\n"


def evaluate(expression, tensors):
    return eval(expression, {"torch": torch}, tensors)


def check_all(rushlight, expressions, *, meta=True, **tensors):
    """Values, dtypes, shapes and strides must be PyTorch's, and so must any writes to `tensors`."""
    expressions = [*expressions, *tensors]
    model = rushlight.save(program(expressions, tensors))
    copies = {name: tensor.clone() for name, tensor in tensors.items()}
    expected = [evaluate(expression, copies) for expression in expressions]
    expected = map_tensors(expected, lambda tensor: tensor)
    runs = [({"options": level}, expected) for level in ((), ("-O0",))]
    if meta:
        runs.append(({"device": "meta"}, map_tensors(expected, lambda tensor: tensor.to("meta"))))
    for how, wanted in runs:
        results = rushlight.run(model, *tensors.values(), **how)
        for expression, result, want in zip(expressions, results, wanted, strict=True):
            assert_same(result, want, strides="device" not in how, where=f"{expression} {how}")


def check_refused(rushlight, words_by_expression, **tensors):
    """PyTorch refuses each expression, and the first line of our error has the given words."""
    for expression, words in words_by_expression.items():
        with pytest.raises((RuntimeError, IndexError, ValueError)):
            evaluate(expression, tensors)
        model = program([expression], tensors)
        message = rushlight.fails(model, *tensors.values(), words=[words], levels=[["-O0"]])
        assert words in message.splitlines()[0], f"{expression}: {message}"
