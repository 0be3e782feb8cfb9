"""What api.test.js compiles."""

from enum import Enum
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

import torch
from torch import Tensor


class Side(Enum):
    LEFT = "left"
    RIGHT = "right"


class Odd(NamedTuple):
    length: int
    __proto__: List[int]


class Tally:
    def __init__(self, total: int):
        self.total = total


def same(x: Any):
    return x


def numbers(i: int, f: float, floats: List[float], maybe: Optional[float] = None):
    return str(i), str(f), str(floats), maybe


def named(a: int, b: int = 2, *, c: int = 3):
    return [a, b, c]


def containers(pair: Tuple[int, str], table: Dict[str, List[int]], ranks: Dict[int, float]):
    return pair, table, ranks


def others(z: complex, side: Side, place: torch.device):
    return z * 1j, side, place


def odd(given: Optional[Odd] = None):
    return Odd(1, [2]) if given is None else Odd(given.length + 1, given.__proto__)


def tally(given: Optional[Tally] = None):
    if given is None:
        return Tally(1)
    given.total += 1
    return given


def sparse(x: Tensor):
    return x.to_sparse()


def quantized(x: Tensor):
    return torch.quantize_per_tensor(x, 0.5, 0, torch.qint8)


def dense(x: Tensor):
    return x.dequantize() if x.is_quantized else x.to_dense()


def views(x: Tensor):
    return [x.t(), x[:, 1], x[1], x[:0], x[0].expand(2, 3), x[1, 1]]


def increment(x: Tensor, y: Tensor):
    x.add_(1)
    return y


def rebind(x: Tensor):
    x.mul_(2)
    x.set_(torch.zeros(100))
    return x.sum()


def filled(count: int):
    return torch.ones(count)


def total(x: Tensor):
    return x.sum()


def say(text: str):
    print(text, 1)
    print("done")
    return 5


def refuse(text: str):
    raise ValueError(text)


def spin():
    while True:
        pass
