"""Overloads of aten:: operators that are only another way to write the registry's own."""

from numbers import Number
from typing import List, TypeVar, overload

import torch
from torch import Tensor

T = TypeVar("T")


def add(a: Number, b: Tensor) -> Tensor:
    return b + a


def sub(a: Number, b: Tensor) -> Tensor:
    return -b + a


@overload
def mul(a: Number, b: Tensor) -> Tensor:
    return b * a


@overload
def mul(text: str, count: int) -> str:
    return "".join([text] * count)


@overload
def mul(count: int, text: str) -> str:
    return "".join([text] * count)


def div(a: Number, b: Tensor) -> Tensor:
    return b.reciprocal() * a


@overload
def floordiv(self: Tensor, other: Tensor) -> Tensor:
    return torch.floor_divide(self, other)


@overload
def floordiv(self: Tensor, other: Number) -> Tensor:
    return torch.floor_divide(self, other)


def eq(a: Number, b: Tensor) -> Tensor:
    return b == a


def ne(a: Number, b: Tensor) -> Tensor:
    return b != a


def lt(a: Number, b: Tensor) -> Tensor:
    return b > a


def le(a: Number, b: Tensor) -> Tensor:
    return b >= a


def gt(a: Number, b: Tensor) -> Tensor:
    return b < a


def ge(a: Number, b: Tensor) -> Tensor:
    return b <= a


def bitwise_not(a: int) -> int:
    return -1 - a


def sorted(self: List[T], *, reverse: bool) -> List[T]:
    items = list(self)
    items.sort(reverse)
    return items


@overload
def _assert(condition: bool, message: str) -> None:
    assert condition, message


@overload
def _assert(condition: Tensor, message: str) -> None:
    assert condition, message


def list_with_default(sizes: List[int], defaults: List[int]) -> List[int]:
    if len(defaults) <= len(sizes):
        raise ValueError(f"the input must have at least {len(sizes) + 1} dimensions")
    return sizes
