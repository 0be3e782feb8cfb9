"""Small networks of the usual families, on each instruction set and on several threads."""

import pytest
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def convolutional():
    def unit(inputs, outputs, size, activation, **how):
        convolution = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False, **how)
        norm = nn.BatchNorm2d(outputs)
        norm.running_mean.normal_(0, 0.2)
        norm.running_var.uniform_(0.2, 0.4)
        return nn.Sequential(convolution, norm, activation(inplace=True))

    model = nn.Sequential(
        unit(3, 40, 7, nn.ReLU, stride=2),
        unit(40, 72, 3, nn.ReLU),
        nn.MaxPool2d(3, 2, 1),
        unit(72, 72, 5, nn.Hardswish, groups=72, stride=2),
        unit(72, 100, 1, nn.ReLU6),
        unit(100, 70, 3, nn.SiLU),
        nn.AdaptiveAvgPool2d(2),
        nn.Flatten(),
        nn.Linear(280, 10),
    )
    return model, (torch.randn(2, 3, 67, 90),)


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.project = nn.Embedding(50, 96), nn.Linear(96, 288)
        self.norm = nn.LayerNorm(96)
        self.mix = nn.Sequential(nn.Linear(96, 600), nn.GELU(), nn.Linear(600, 96))

    def forward(self, ids: Tensor):
        x = self.embed(ids)
        heads = self.project(x).view(ids.size(0), -1, 3, 4, 24).permute(2, 0, 3, 1, 4)
        mask = (ids > 5)[:, None, None, :]
        attended = F.scaled_dot_product_attention(heads[0], heads[1], heads[2], mask)
        x = self.norm(x + attended.transpose(1, 2).flatten(2))
        return self.mix(x) + x


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(19, 37, num_layers=2, bidirectional=True)

    def forward(self, steps: Tensor, lengths: Tensor):
        packed, state = self.lstm(pack_padded_sequence(steps, lengths, enforce_sorted=False))
        return pad_packed_sequence(packed)[0].log_softmax(-1), state


MODELS = {
    "convolutional": convolutional,
    "encoder": lambda: (Encoder(), (torch.randint(50, (3, 61)),)),
    "recurrent": lambda: (Recurrent(), (torch.randn(9, 4, 19), torch.tensor([4, 9, 1, 7]))),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_model_matches_pytorch_and_ignores_the_thread_count(rushlight, name):
    torch.manual_seed(0)
    model, args = MODELS[name]()
    path = rushlight.save(model.eval())
    for isa in ("avx512", "avx2", "baseline"):
        rushlight.check(path, *args, env={"RUSHLIGHT_ISA": isa})
    alone, together = (rushlight.run(path, *args, options=["--threads", n]) for n in ("1", "3"))
    torch.testing.assert_close(together, alone, rtol=0, atol=0)
