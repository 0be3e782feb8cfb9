"""The aten:: operators that turn the rows of sparse entries into offsets, and back."""

import torch
from torch import Tensor


def _convert_indices_from_coo_to_csr(self: Tensor, size: int, *, out_int32: bool = False) -> Tensor:
    if self.dim() > 1:
        raise RuntimeError("the rows must be a vector")
    rows = torch.arange(size + 1, device=self.device)
    return torch.searchsorted(self.reshape(-1).long(), rows, out_int32=out_int32)


def _convert_indices_from_csr_to_coo(
    crow_indices: Tensor, col_indices: Tensor, *, out_int32: bool = False, transpose: bool = False
) -> Tensor:
    if crow_indices.dim() != 1 or col_indices.dim() != 1:
        raise RuntimeError("the indices must be vectors: batches are not supported")
    entries = torch.arange(col_indices.size(0), device=col_indices.device)
    rows = torch.searchsorted(crow_indices[1:].long(), entries, right=True)
    columns = col_indices.long()
    indices = torch.stack([columns, rows] if transpose else [rows, columns])
    return indices.int() if out_int32 else indices
