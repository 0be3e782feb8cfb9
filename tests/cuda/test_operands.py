"""Operands that the host reads, and operands that overlap, on a GPU that is real or emulated."""

import pytest
import torch
from harness import LEVELS, assert_same, pytorch_result
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class Counted(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru = nn.GRU(3, 2)
        self.register_buffer("cuts", torch.tensor([1, 3]))

    def forward(self, x: Tensor, lengths: Tensor, batch_sizes: Tensor):
        packed = pack_padded_sequence(x, lengths, enforce_sorted=False)
        labels = torch.ones_like(x[0, :, :1]).long()
        return (
            pad_packed_sequence(self.gru(packed)[0]),
            torch._pad_packed_sequence(packed.data, batch_sizes, False, 0.0, 4),
            x.tensor_split(self.cuts),
            x.tensor_split(lengths[0]),
            x.narrow(0, lengths[2], 2),
            x.repeat_interleave(lengths, 1),
            torch.ctc_loss(x, labels, lengths, torch.ones_like(lengths)),
            torch._reshape_from_tensor(x[0, 0], self.cuts),
        )


def test_counts_may_follow_the_model(gpu):
    path = gpu.save(Counted())
    args = torch.randn(4, 3, 3), torch.tensor([2, 4, 1]), torch.tensor([3, 2, 1, 1])
    assert_same(gpu.run(path, *args, device="cuda"), pytorch_result(path, args))


SHIFTS = """
def forward(x):
    a, b, c, d, e = x.clone(), x.clone(), x.clone(), x.clone(), x.clone()
    a[:, :-2] = a[:, 2:]{0}
    b[:, 2:] = b[:, :-2]{0}
    c[:, 1:] += c[:, :-1]{0}
    d[1:, :3] = d[:-1, 1:4]{0}
    e[:, :3] = e[:, 3:6]{0}
    return a, b, c, d, e
"""


@pytest.mark.parametrize("level", LEVELS)
def test_an_overlapping_operand_is_read_before_it_is_written(gpu, level):
    x = torch.randn(3, 300)
    expected = gpu.run(SHIFTS.format(".clone()"), x)
    assert_same(gpu.run(SHIFTS.format(""), x, device="cuda", options=level), expected)


def test_separate_columns_take_no_extra_copy(stand_in, events):
    source = "def forward(x):\n    x[:, :3] = x[:, 3:]\n    return x"
    stand_in.run(source, torch.randn(4, 6), device="cuda")
    assert events().count("launch") == 1
