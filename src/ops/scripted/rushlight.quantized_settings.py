"""The quantized:: operators that read the settings of a packed convolution."""

from typing import List, TypeVar

Packed = TypeVar("Packed")


def _for_each_axis(packed: Packed, setting: List[int]) -> List[int]:
    return setting * ((packed.weight.dim() - 2) // len(setting))


def stride(packed_weights: Packed) -> List[int]:
    return _for_each_axis(packed_weights, packed_weights.stride)


def padding(packed_weights: Packed) -> List[int]:
    return _for_each_axis(packed_weights, packed_weights.padding)


def output_padding(packed_weights: Packed) -> List[int]:
    return _for_each_axis(packed_weights, packed_weights.output_padding)


def dilation(packed_weights: Packed) -> List[int]:
    return _for_each_axis(packed_weights, packed_weights.dilation)


def groups(packed_weights: Packed) -> int:
    return packed_weights.groups


def transpose(packed_weights: Packed) -> int:
    return int(packed_weights.transposed)
