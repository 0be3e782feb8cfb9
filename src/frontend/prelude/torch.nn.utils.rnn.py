"""Batches of sequences of different lengths."""

from typing import List, NamedTuple, Optional, Tuple, overload

import torch
from torch import Tensor
from torch.ops import aten


def _moved(
    indices: Optional[Tensor], device: torch.device, non_blocking: bool, copy: bool
) -> Optional[Tensor]:
    return None if indices is None else indices.to(device, None, non_blocking, copy)


class PackedSequence(NamedTuple):
    data: Tensor
    # Always on the CPU.
    batch_sizes: Tensor
    sorted_indices: Optional[Tensor]
    unsorted_indices: Optional[Tensor]

    def _holding(self, data: Tensor, non_blocking: bool, copy: bool) -> "PackedSequence":
        if data is self.data:
            return self
        order = _moved(self.sorted_indices, data.device, non_blocking, copy)
        restore = _moved(self.unsorted_indices, data.device, non_blocking, copy)
        return PackedSequence(data, self.batch_sizes, order, restore)

    @overload
    def to(
        self,
        dtype: torch.dtype,
        non_blocking: bool = False,
        copy: bool = False,
        *,
        memory_format: Optional[int] = None,
    ) -> "PackedSequence":
        data = self.data.to(dtype, non_blocking, copy, memory_format=memory_format)
        return self._holding(data, non_blocking, copy)

    @overload
    def to(
        self,
        other: Tensor,
        non_blocking: bool = False,
        copy: bool = False,
        *,
        memory_format: Optional[int] = None,
    ) -> "PackedSequence":
        data = self.data.to(other, non_blocking, copy, memory_format=memory_format)
        return self._holding(data, non_blocking, copy)

    @overload
    def to(
        self,
        device: Optional[torch.device] = None,
        dtype: Optional[torch.dtype] = None,
        non_blocking: bool = False,
        copy: bool = False,
        *,
        memory_format: Optional[int] = None,
    ) -> "PackedSequence":
        data = self.data.to(
            dtype=dtype,
            device=device,
            non_blocking=non_blocking,
            copy=copy,
            memory_format=memory_format,
        )
        return self._holding(data, non_blocking, copy)

    def cpu(self) -> "PackedSequence":
        return self._holding(self.data.cpu(), False, False)

    @overload
    def cuda(
        self, device: Optional[torch.device] = None, non_blocking: bool = False
    ) -> "PackedSequence":
        if device is None:
            return self._holding(self.data.cuda(), non_blocking, False)
        if device.type != "cuda":
            raise RuntimeError(f"cuda() needs a cuda device, but got {device}")
        return self.to(device, None, non_blocking)

    @overload
    def cuda(self, device: int, non_blocking: bool = False) -> "PackedSequence":
        return self.to(torch.device("cuda", device), None, non_blocking)

    @property
    def is_cuda(self) -> bool:
        return self.data.is_cuda

    def double(self) -> "PackedSequence":
        return self.to(torch.float64)

    def float(self) -> "PackedSequence":
        return self.to(torch.float32)

    def half(self) -> "PackedSequence":
        return self.to(torch.float16)

    def long(self) -> "PackedSequence":
        return self.to(torch.int64)

    def int(self) -> "PackedSequence":
        return self.to(torch.int32)

    def short(self) -> "PackedSequence":
        return self.to(torch.int16)

    def char(self) -> "PackedSequence":
        return self.to(torch.int8)

    def byte(self) -> "PackedSequence":
        return self.to(torch.uint8)


def invert_permutation(permutation: Optional[Tensor]) -> Optional[Tensor]:
    if permutation is None:
        return None
    places = torch.arange(permutation.numel(), device=permutation.device)
    return torch.empty_like(places).scatter_(0, permutation, places)


@overload
def pack_padded_sequence(
    input: Tensor, lengths: Tensor, batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence: ...


@overload
def pack_padded_sequence(
    input: Tensor, lengths: List[int], batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence: ...


def pack_padded_sequence(input, lengths, batch_first, enforce_sorted):
    counts = torch.as_tensor(lengths, dtype=torch.int64)
    if enforce_sorted:
        data, batch_sizes = aten._pack_padded_sequence(input, counts, batch_first)
        return PackedSequence(data, batch_sizes, None, None)
    counts, order = torch.sort(counts, descending=True)
    order = order.to(input.device)
    longest_first = input.index_select(0 if batch_first else 1, order)
    data, batch_sizes = aten._pack_padded_sequence(longest_first, counts, batch_first)
    return PackedSequence(data, batch_sizes, order, invert_permutation(order))


def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: Optional[int] = None,
) -> Tuple[Tensor, Tensor]:
    data, batch_sizes, _, restore = sequence
    steps = batch_sizes.size(0)
    if total_length is not None:
        if total_length < steps:
            raise ValueError(f"total_length is {total_length}, but a sequence has length {steps}")
        steps = total_length
    padded, lengths = aten._pad_packed_sequence(
        data, batch_sizes, batch_first, padding_value, steps
    )
    if restore is None:
        return padded, lengths
    return padded.index_select(0 if batch_first else 1, restore), lengths[restore.cpu()]


@overload
def pad_sequence(
    sequences: List[Tensor],
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    return aten.pad_sequence(sequences, batch_first, padding_value, padding_side)


@overload
def pad_sequence(
    sequences: Tensor,
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    return aten.pad_sequence(sequences.unbind(0), batch_first, padding_value, padding_side)


def pack_sequence(sequences: List[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    lengths = [sequence.size(0) for sequence in sequences]
    return pack_padded_sequence(pad_sequence(sequences), lengths, False, enforce_sorted)


def unpad_sequence(
    padded_sequences: Tensor, lengths: Tensor, batch_first: bool = False
) -> List[Tensor]:
    rows = padded_sequences.unbind(0 if batch_first else 1)
    return [row[: int(length)].clone() for row, length in zip(rows, lengths.unbind(0))]


def unpack_sequence(packed_sequences: PackedSequence) -> List[Tensor]:
    padded, lengths = pad_packed_sequence(packed_sequences, True)
    return unpad_sequence(padded, lengths, True)
