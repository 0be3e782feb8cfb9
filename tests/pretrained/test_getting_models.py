"""Runs the code blocks of docs/getting-models.md, and compares with what each package gives."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
import skimage.data
import torch
import torchvision  # noqa: F401
from harness import BINARY, ROOT
from PIL import Image

PAGE = (ROOT / "docs" / "getting-models.md").read_text(encoding="utf-8")
# No package may report its use, install another, or write outside the test's folder.
QUIET = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "YOLO_OFFLINE": "true",
    "YOLO_AUTOINSTALL": "false",
    "YOLO_CONFIG_DIR": ".",
    "MPLCONFIGDIR": ".",
}

# Batch norms that have seen the picture keep random weights from fading its signal out.
RANDOM_YOLO = """
import torch, PIL.Image, ultralytics
from torchvision.transforms.functional import to_tensor
torch.manual_seed(0)
picture = to_tensor(PIL.Image.open("photo.jpg").resize((640, 640), PIL.Image.BILINEAR))[None]
network = ultralytics.YOLO("yolo11n.yaml").model.train()
for module in network.modules():
    if isinstance(module, torch.nn.BatchNorm2d):
        module.momentum = 1.0
        module.weight.data.fill_(0.3)
for branch in network.model[-1].cv3:
    branch[-1].bias.data.fill_(-1.5)
with torch.no_grad():
    network(picture)
torch.save({"model": network.eval()}, "yolo11n.pt")
"""

RANDOM_MACE = """
import mace.modules as modules, numpy, torch
from e3nn import o3
torch.manual_seed(0)
block = modules.interaction_classes["RealAgnosticResidualInteractionBlock"]
untrained = modules.ScaleShiftMACE(
    r_max=4.0, num_bessel=6, num_polynomial_cutoff=5, max_ell=2, correlation=3,
    interaction_cls=block, interaction_cls_first=block, num_interactions=2, num_elements=2,
    hidden_irreps=o3.Irreps("8x0e + 8x1o"), MLP_irreps=o3.Irreps("8x0e"),
    atomic_energies=numpy.array([-1.0, -3.0]), avg_num_neighbors=2.0, atomic_numbers=[1, 8],
    gate=torch.nn.functional.silu, atomic_inter_scale=1.0, atomic_inter_shift=0.0,
)
torch.save(untrained, "mace.model")
"""


@pytest.fixture
def follow(tmp_path):
    """Runs a section's Python and then its commands. Returns their output, and the value of
    `expected` after that Python."""
    Image.fromarray(skimage.data.chelsea()).save(tmp_path / "photo.jpg")
    env = os.environ | QUIET | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def section(title, expected, before=""):
        text = PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]
        blocks = dict(re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL))
        if before:
            run(sys.executable, "-c", before)
        script = (
            f"{blocks['python']}\nimport PIL.Image, torch\ntorch.save({expected}, 'expected.pt')"
        )
        run(sys.executable, "-c", script)
        run("rushlight", "inspect", blocks["sh"].split()[2], "--strict")
        return run("sh", "-ec", blocks["sh"]), torch.load(tmp_path / "expected.pt")

    return section


def assert_top_classes(printed, logits, tolerance):
    records = json.loads(printed)
    scores, classes = logits[0].detach().softmax(0).topk(len(records))
    assert [record["class"] for record in records] == classes.tolist()
    np.testing.assert_allclose([record["score"] for record in records], scores, atol=tolerance)
    return records[0]["label"]


def test_transformers(follow):
    logits = "model(**tokens(['A warm and funny film.'], return_tensors='pt')).logits"
    assert assert_top_classes(*follow("transformers", logits), 1e-6) == "POSITIVE"


def test_timm(follow):
    prepare = "timm.data.create_transform(**timm.data.resolve_model_data_config(model))"
    logits = f"model({prepare}(PIL.Image.open('photo.jpg'))[None])"
    assert "cat" in assert_top_classes(*follow("timm", logits), 1e-3)


def test_ultralytics(follow, rushlight, tmp_path):
    follow("ultralytics", None, RANDOM_YOLO)
    echo = rushlight.save("def forward(x):\n    return x\n")
    rushlight.command("run", echo, "photo.jpg | resize(640, 640) | batch", "-o", "picture.pt")
    with torch.no_grad():
        traced = torch.jit.load(tmp_path / "yolo11n.torchscript")
        expected = traced(torch.load(tmp_path / "picture.pt"))[0]
    boxes = np.loadtxt(tmp_path / "boxes.csv", delimiter=",")
    assert boxes.shape == (300, 6) and expected[:, 4].count_nonzero() > 3
    np.testing.assert_allclose(boxes, expected, rtol=1e-4, atol=1e-3)


def test_mace(follow, tmp_path):
    _, expected = follow("MACE", "model(torch.load('water.pt'))", RANDOM_MACE)
    result = json.loads((tmp_path / "result.json").read_text())
    assert expected["forces"].abs().max() > 1e-4
    for name in ("energy", "forces"):
        np.testing.assert_allclose(result[name], expected[name].detach(), rtol=1e-9, atol=1e-12)
