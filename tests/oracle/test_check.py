"""`rushlight check`: calls without data, on devices that the machine need not have."""

import torch
from torch import Tensor, nn

MIXED = """\
import torch

def forward(x: torch.Tensor):
    y = x * torch.tensor(2.0)
    return y + torch.ones(3)
"""


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 8, 3, bias=False)
        self.head = nn.Linear(8, 5, bias=False)

    def forward(self, image: Tensor):
        scores = self.head(self.conv(image).mean((2, 3)))
        return scores, scores.argmax(1).cpu()


def test_a_cpu_tensor_that_meets_a_cuda_input_is_found(rushlight):
    model = rushlight.save(MIXED)
    assert "passes on cpu" in rushlight.command("check", model, "f32[3]").stdout
    message = rushlight.command("check", model, "f32[3]", "--device", "cuda", status=1).stderr
    assert "cuda:0 and cpu" in message.splitlines()[0]
    assert f"{model}:5" in message and "return y + torch.ones(3)" in message


def test_the_same_is_found_in_a_scripted_archive(rushlight):
    def shifted(x: Tensor):
        return x + torch.ones(3)

    words = ["check", rushlight.save(shifted), "f32[3]", "--device", "cuda"]
    assert "cuda:0 and cpu" in rushlight.command(*words, status=1).stderr


def test_shapes_memory_and_transfers_are_reported(rushlight):
    model = rushlight.save(Classifier())
    # The batch takes 1.5 TiB, which nothing must try to allocate.
    report = rushlight.command(
        "check", model, "f32[131072,3,1026,1026]", "--device", "cuda:1"
    ).stdout
    assert "float32[131072, 5] on cuda:1,\n    int64[131072],\n" in report
    assert "on cuda:1: weights 1.00 KiB, inputs 1.51 TiB, intermediate results 4.00 TiB" in report
    assert "int64[131072] from cuda:1 to cpu, 1.00 MiB" in report
    assert "return scores, scores.argmax(1).cpu()" in report


def test_shape_and_dtype_errors_have_their_line(rushlight):
    model = rushlight.save(Classifier())
    for image, cause in [("f32[1,4,8,8]", "channels"), ("f64[1,3,8,8]", "float64")]:
        message = rushlight.command("check", model, image, "--device", "cuda", status=1).stderr
        assert cause in message.splitlines()[0] and "self.conv(image)" in message


def test_memory_is_freed_as_the_call_goes_and_transfers_add_up(rushlight):
    source = """
        import torch

        def forward(x: torch.Tensor):
            for _ in range(10):
                x = x.view(-1) + torch.ones(256).to(x.device)
            return x
    """
    report = rushlight.command(
        "check", rushlight.save(source), "f32[256]", "--device", "cuda"
    ).stdout
    assert "inputs 1.00 KiB, intermediate results 3.00 KiB" in report
    assert "float32[256] from cpu to cuda:0, 10.0 KiB in 10 copies" in report


def test_a_value_that_depends_on_data_stops_the_check_without_failing(rushlight):
    source = """\
        import torch

        def forward(x: torch.Tensor):
            rows = int(torch.tensor(x.shape).sum())
            if bool(x.sum() > rows):
                return x
            return -x
    """
    model = rushlight.save(source)
    report = rushlight.command("check", model, "f32[3]", "--device", "cuda").stdout
    assert "depends on data" in report and f"{model}:5" in report
