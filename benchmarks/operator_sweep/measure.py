"""Runs one scripted function in rushlight and in PyTorch: for their answers and their times."""

import ctypes
import functools
import math
import time
from collections.abc import Callable, Iterator
from typing import Any

import rushlight
import torch

from operator_sweep.calls import Call, Unsuited

TOLERANCES = {torch.bfloat16: 4e-2, torch.float16: 5e-3, torch.float64: 1e-7}
OTHER_TOLERANCE = 2e-4
# A turn is a batch of calls that lasts about this long, so the clock's own cost is small.
TURN_SECONDS = 1e-4


def each_tensor(convert: Callable[[Any], Any], value: Any) -> Any:
    return [each_tensor(convert, v) for v in value] if isinstance(value, list) else convert(value)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def as_ours(tensor: torch.Tensor) -> rushlight.Tensor:
    if not tensor.is_quantized:
        return rushlight.from_dlpack(tensor)
    parts = tensor.int_repr(), tensor.q_scale(), tensor.q_zero_point()
    return rushlight.call_operator("aten::_make_per_tensor_quantized_tensor", *parts)


def plain(value: Any) -> Any:
    """A result of either side as a dense tensor of PyTorch's. A quantized one gives its codes."""
    if getattr(value, "layout", torch.strided) != torch.strided:
        value = value.to_dense()
    if isinstance(value, rushlight.Tensor):
        is_quantized = value.dtype.name.startswith("q")
        return torch.utils.dlpack.from_dlpack(
            rushlight.call_operator("aten::int_repr", value) if is_quantized else value
        )
    return value.int_repr() if torch.is_tensor(value) and value.is_quantized else value


def clock() -> float:
    """One thread is charged only for the time that it runs, so other programs matter less."""
    return time.thread_time() if torch.get_num_threads() == 1 else time.perf_counter()


def keep_freed_memory() -> None:
    """Otherwise some of PyTorch's large results would pay for page faults, and others not."""
    trim_threshold, mmap_threshold, libc = -1, -3, ctypes.CDLL(None)
    libc.mallopt(trim_threshold, 1 << 30)
    libc.mallopt(mmap_threshold, 32 << 20)


def timed(call: Callable[[], Any], count: int) -> float:
    start = clock()
    for _ in range(count):
        call()
    return (clock() - start) / count


@functools.lru_cache(maxsize=4096)
def scripted(source: str) -> Any:
    return torch.jit.CompilationUnit(source).f


class Pair:
    """The two sides of a call. They read the same memory, unless the operator writes it."""

    def __init__(self, call: Call, writes: bool) -> None:
        def arguments() -> Any:
            return each_tensor(torch.clone, call.arguments) if writes else call.arguments

        try:
            self.theirs = functools.partial(scripted(call.source), *arguments())
            self.expected = self.theirs()
        except (RuntimeError, IndexError, ValueError) as error:
            raise Unsuited("PyTorch refuses the arguments") from error
        wrapped = each_tensor(as_ours, arguments())
        self.ours = functools.partial(rushlight.compile(call.source).f, *wrapped)
        self.answer = self.ours()

    def least_times(self, seconds: float) -> tuple[float, float]:
        """Ours and theirs, from turns that last at least this long together."""
        end = clock() + seconds
        least = [math.inf, math.inf]
        while clock() < end or math.inf in least:
            for i, side in enumerate((self.ours, self.theirs)):
                least[i] = min(least[i], timed(side, 1 + int(TURN_SECONDS / least[i])))
        return least[0], least[1]


@functools.cache
def overheads(header: str, counts: tuple[int, ...]) -> tuple[float, float]:
    """What each side takes to call a function of these parameters that returns the first."""
    first = header.partition("(")[2].partition(":")[0] if counts else "None"
    tensors = [[torch.zeros(1)] * count if count else torch.zeros(1) for count in counts]
    return Pair(Call(f"{header}\n    return {first}\n", tensors), False).least_times(0.02)


def excess_overheads(call: Call) -> tuple[float, float]:
    """What to take off each side, so that both pay the cheaper way in from Python."""
    kinds = [part.partition(": ")[2] for part in call.source.partition("):")[0].split(", ")]
    header = ", ".join(f"a{i}: {kind}" for i, kind in enumerate(kinds) if kind)
    counts = tuple(len(each) if isinstance(each, list) else 0 for each in call.arguments)
    ours, theirs = overheads(f"def f({header}):", counts)
    return max(ours - theirs, 0), max(theirs - ours, 0)


def steps(tensor: torch.Tensor) -> list[int]:
    """The strides that matter."""
    return [
        step for step, size in zip(tensor.stride(), tensor.shape) if min(size, tensor.numel()) > 1
    ]


def value_difference(ours: torch.Tensor, theirs: torch.Tensor, dtype: torch.dtype) -> str | None:
    if theirs.dtype == torch.complex32:
        ours, theirs = ours.to(torch.complex64), theirs.to(torch.complex64)
    if torch.equal(ours, theirs):
        return None
    if theirs.is_floating_point() or theirs.is_complex():
        tolerance = max(TOLERANCES.get(dtype, 0), TOLERANCES.get(theirs.dtype, OTHER_TOLERANCE))
        typical = float(theirs.abs().nan_to_num_(0, 0).float().mean())
        agree = torch.isclose(ours, theirs, tolerance, tolerance * typical, equal_nan=True)
    elif dtype == torch.quint8:
        agree = (ours.int() - theirs.int()).abs() <= 1
    else:
        agree = ours == theirs
    if agree.all():
        return None
    wrong = ~agree
    return f"{int(wrong.sum())} of {wrong.numel()}: {ours[wrong][0]}, not {theirs[wrong][0]}"


def plain_results(value: Any) -> list[Any]:
    return [plain(leaf) for leaf in leaves(value) if leaf is not None]


def agrees_in_float64(pair: Pair, call: Call, dtype: torch.dtype) -> bool:
    """In 16 bits, PyTorch may be the one that overflows or rounds early."""
    if dtype not in (torch.float16, torch.bfloat16):
        return False
    arguments = each_tensor(lambda t: t.double() if t.dtype == dtype else t.clone(), call.arguments)
    try:
        exact = scripted(call.source.replace(str(dtype), "torch.float64"))(*arguments)
    except RuntimeError:
        return False
    return all(
        torch.is_tensor(ours) and not value_difference(ours, theirs.to(ours.dtype), dtype)
        for ours, theirs in zip(plain_results(pair.answer), plain_results(exact))
    )


def chosen(result: torch.Tensor, choices: torch.Tensor | None) -> torch.Tensor:
    """In place of indices into the last dimension of `choices`, the values that they pick."""
    if choices is None or result.dtype != torch.int64 or result.dim() == 0:
        return result
    return choices.gather(-1, result.reshape(*choices.shape[:-1], -1))


def differences(
    pair: Pair, dtype: torch.dtype, compares_values: bool, choices: torch.Tensor | None
) -> Iterator[str]:
    """Those of strides come last, so that the first is the gravest."""
    answers, expected = plain_results(pair.answer), plain_results(pair.expected)
    if len(answers) != len(expected):
        yield f"shape: {len(answers)} results, not {len(expected)}"
    results = list(enumerate(zip(answers, expected)))
    for i, (ours, theirs) in results:
        if not torch.is_tensor(theirs):
            if isinstance(theirs, int | float) and ours != theirs:
                yield f"values: result {i} is {ours}, not {theirs}"
        elif (ours.dtype, ours.shape) != (theirs.dtype, theirs.shape):
            forms = [f"{each.dtype}{list(each.shape)}" for each in (ours, theirs)]
            yield f"shape: result {i} is {forms[0]}, not {forms[1]}"
        elif compares_values:
            among = choices if i == len(results) - 1 else None
            if text := value_difference(chosen(ours, among), chosen(theirs, among), dtype):
                yield f"values: result {i} differs in {text}"
    for i, (ours, theirs) in results:
        if torch.is_tensor(theirs) and steps(ours) != steps(theirs):
            yield f"strides: result {i} has {ours.stride()}, not {theirs.stride()}"
