"""Recurrent layers, over padded and packed sequences."""

import pytest
import torch
from expressions import check_all, check_refused
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class Layers(nn.Module):
    def __init__(self, **options):
        super().__init__()
        self.lstm = nn.LSTM(3, 5, **options)
        self.projected = nn.LSTM(3, 5, proj_size=2, **options)
        self.gru = nn.GRU(3, 4, **options)
        self.tanh = nn.RNN(3, 4, **options)
        self.relu = nn.RNN(3, 4, nonlinearity="relu", **options)

    def forward(self, x: Tensor, lengths: Tensor):
        torch.manual_seed(3)
        packed = pack_padded_sequence(x, lengths, self.lstm.batch_first, enforce_sorted=False)
        a, a_last = self.lstm(packed)
        b, b_last = self.projected(packed)
        c, c_last = self.gru(packed)
        d, d_last = self.relu(packed)
        outputs = [pad_packed_sequence(each, True, -1.0, 7) for each in (a, b, c, d)]
        padded = self.projected(x), self.gru(x), self.tanh(x), self.gru(x[0])
        return outputs, a_last, b_last, c_last, d_last, padded, self.lstm(x)[1]


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        (torch.float32, {"num_layers": 2, "bidirectional": True, "batch_first": True}),
        (torch.float32, {"bias": False}),
        (torch.float64, {"num_layers": 3, "dropout": 0.4}),
    ],
)
def test_layers(rushlight, dtype, options):
    model = Layers(**options).to(dtype)
    x = torch.randn(4, 4, 3, dtype=dtype)
    rushlight.check(model, x, torch.tensor([2, 4, 1, 4]))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
def test_cells(rushlight, dtype):
    expressions = [
        "torch.lstm_cell(x, [h, h * 2], w, u, w[:, 0], u[:, 0])",
        "torch.lstm_cell(x[:0], [h[:0], h[:0]], w, u)",
        "torch.lstm_cell(x, [h, h], w, u, None, u[:, 0])[0].zero_()",
        "torch.gru_cell(x, h, w[:12], u[:12], w[:12, 0], u[:12, 0])",
        "torch.rnn_tanh_cell(x, h, w[:4], u[:4])",
        "torch.rnn_relu_cell(x, h, w[:4], u[:4], w[:4, 0], u[:4, 0])",
    ]
    x, h, w, u = (torch.randn(s, dtype=dtype) / 2 for s in ([2, 3], [2, 4], [16, 3], [16, 4]))
    check_all(rushlight, expressions, x=x, h=h, w=w, u=u)


def test_packing_copies(rushlight):
    expressions = [
        "torch._pack_padded_sequence(x, torch.tensor([4, 4]), False)[0].zero_()",
        "torch._pad_packed_sequence(x, torch.tensor([2, 2]), False, 0.0, 2)[0].zero_()",
        "torch._C._nn.pad_sequence([x, x[:1]], False, 2.0, 'left')",
    ]
    check_all(rushlight, expressions, meta=False, x=torch.randn(4, 2, 3))


def test_bad_arguments(rushlight):
    refusals = {
        "torch.lstm_cell(x, [x], w, w)": "two hidden states",
        "torch.lstm_cell(x, [x, x[:1]], w, w)": "cell state",
        "torch.lstm_cell(x[:, :2], [x, x], w, w)": "input weights",
        "torch.gru_cell(x, x.double(), w[:9], w[:9])": "same dtype",
        "torch.gru(x[None], x[None], [w[:9]], False, 1, 0.0, False, False, False)": "parameters",
        "torch._pack_padded_sequence(x, torch.tensor([1, 2, 1]), False)": "decreasing",
        "torch._pack_padded_sequence(x, torch.tensor([2, 1, 0]), False)": "greater than 0",
        "torch._pack_padded_sequence(x, torch.tensor([2, 1]), False)": "one for each",
        "torch._pad_packed_sequence(x, torch.tensor([2, 1]), False, 0.0, 2)": "add up",
    }
    check_refused(rushlight, refusals, x=torch.randn(2, 3), w=torch.randn(12, 3))
