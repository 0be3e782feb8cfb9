"""What the tests of the libraries, and those of the packages, have in common."""

import os
import subprocess
from importlib import metadata
from pathlib import Path

import numpy as np
import torch
from harness import ROOT
from torch import Tensor, nn

BUILD = ROOT / "build"
EXAMPLES = ROOT / "examples"
PROGRAMS = ROOT / "tests" / "embedding" / "programs"


def run(*words, cwd=None, env=None) -> str:
    """The output of a command that must succeed."""
    line = [str(word) for word in words]
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    done = subprocess.run(line, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{' '.join(line)}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done.stdout


def build_project(source: Path, folder: Path, *options) -> Path:
    run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *options)
    run("cmake", "--build", folder, "--parallel", len(os.sched_getaffinity(0)))
    return folder


def assert_same_text(actual: str, expected: str) -> None:
    """Line by line, with room in each number for its last printed digit."""
    assert len(actual.splitlines()) == len(expected.splitlines()), actual
    for got, want in zip(actual.splitlines(), expected.splitlines()):
        assert len(got.split()) == len(want.split()), (got, want)
        for a, b in zip(got.split(), want.split()):
            assert a == b or ("." in b and abs(float(a) - float(b)) < 1.5e-4), (got, want)


def assert_has_licences(folder: Path, *more: str) -> None:
    """For a package with the command. Each library shows by words of its own notice."""
    assert "Apache License" in (folder / "LICENSE").read_text()
    text = (folder / "THIRD-PARTY-LICENSES").read_text()
    library = [
        "Zverovich",
        "fast_float",
        "Mozilla Public",
        "Lohmann",
        "Milo Yip",
        "Biggers",
    ]
    command = [
        "Cincinnati",
        "person or organization",
        "Thomas G. Lane",
        "Randers-Pehrson",
        "Mark Adler",
    ]
    common = ["END OF TERMS AND CONDITIONS", "GCC RUNTIME LIBRARY EXCEPTION"]
    assert [each for each in [*library, *command, *common, *more] if each not in text] == []
    assert "has no copy of this licence" not in text


class Speech:
    """Silero VAD, two recordings, and what PyTorch makes of each as a stream of its own."""

    def __init__(self, folder: Path) -> None:
        package = metadata.distribution("silero-vad")
        self.model = Path(str(package.locate_file("silero_vad/data/silero_vad.jit")))
        self.recordings = [folder / "low.raw", folder / "high.raw"]
        self.expected = {}
        for path, pitch in zip(self.recordings, (110, 210)):
            audio = self._babble(pitch)
            audio.numpy().tofile(path)
            stream = torch.jit.load(self.model)
            with torch.no_grad(), torch.jit.optimized_execution(False):
                self.expected[str(path)] = [stream(x, 16000).item() for x in audio.view(-1, 1, 512)]

    @staticmethod
    def _babble(pitch: float) -> Tensor:
        """Bursts of a vowel whose pitch and formants wander."""
        time = torch.arange(150 * 512) / 16000
        frequency = pitch * (1 + 0.15 * torch.sin(5 * time))
        phase = 2 * torch.pi * frequency.cumsum(0) / 16000
        formants = (500 + 200 * torch.sin(9 * time), 1500 + 500 * torch.cos(7 * time), 2500)
        sound = sum(
            torch.sin(k * phase) / (1 + ((k * frequency - formant) / 90) ** 2) / k
            for k in range(1, 25)
            for formant in formants
        )
        return sound * torch.sin(time * pitch / 20).clamp(min=0)

    def check(self, *program, env=None) -> None:
        """Runs a program that prints a recording, a time and a probability on each line."""
        lines = [
            x.split() for x in run(*program, self.model, *self.recordings, env=env).splitlines()
        ]
        for path, expected in self.expected.items():
            actual = [float(line[2]) for line in lines if line[0] == path]
            np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)

    def check_command(self, *command) -> None:
        """Runs the `rushlight` command on the first chunk."""
        path = self.recordings[0]
        chunk, result = path.with_suffix(".npy"), path.with_name("result.npy")
        np.save(chunk, np.fromfile(path, np.float32, 512)[None])
        result.unlink(missing_ok=True)
        run(*command, "run", self.model, chunk, 16000, "-o", result)
        np.testing.assert_allclose(np.load(result), [self.expected[str(path)][:1]], atol=1e-5)


class Twin(nn.Module):
    """The model of programs/twin.cpp. Its weights are not random, so its output can be kept."""

    def __init__(self) -> None:
        super().__init__()
        self.layer = nn.Linear(4, 3)
        self.dropout = nn.Dropout()
        self.layer.weight.data = torch.arange(12.0).sin().view(3, 4)
        self.layer.bias.data = torch.tensor([0.5, -0.25, 0.0])
        self.register_buffer("total", torch.zeros(3))
        self.calls = 0
        self.labels = ["low", "high"]

    def forward(self, x: Tensor, scale: float = 1.0) -> Tensor:
        y = self.dropout(self.layer(x)).tanh() * scale
        self.calls += 1
        self.total += y.detach().sum(0)
        return y

    @torch.jit.export
    def mixed(
        self,
        parts: list[Tensor],
        weights: dict[str, float],
        pair: tuple[int, str],
        mask: Tensor | None,
    ) -> tuple[dict[str, Tensor], list[int], list[Tensor], str, bool]:
        sums = {name: torch.stack(parts).sum(0) * weight for name, weight in weights.items()}
        return sums, [pair[0], len(parts)], parts[::-1], pair[1] + "!", mask is None

    @staticmethod
    def saved_in(folder: Path) -> Path:
        path = folder / "twin.pt"
        torch.jit.save(torch.jit.script(Twin()), path, _extra_files={"note": "made for two"})
        return path


class Keeper(nn.Module):
    """The model of programs/drop_in/habits.cpp."""

    log: list[int]

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(2, 1))
        self.names = ["a name that is too long to be kept inside its string", "b"]
        self.pair = (1, "two")
        self.log = []

    def forward(self, x: Tensor) -> Tensor:
        return self.layers(x)

    @torch.jit.export
    def record(self, seen: list[int], table: dict[str, float]) -> None:
        seen.append(self.log[0])
        self.log.append(6)
        table["size"] = len(self.log) / 4

    @torch.jit.export
    def sum(self) -> int:
        return sum(self.log)

    @torch.jit.export
    def lend(self) -> tuple[list[int], list[int]]:
        return self.log, self.log.copy()

    @torch.jit.export
    def choose(self, other: list[int], own: bool) -> list[int]:
        return self.log if own else other

    @torch.jit.export
    def restart(self) -> None:
        self.log = [0]

    @staticmethod
    def saved_in(folder: Path) -> Path:
        torch.jit.script(Keeper()).save(folder / "keeper.pt")
        return folder / "keeper.pt"


def classifier_case(folder: Path) -> tuple[Path, Path, str]:
    """A model and an image for examples/libtorch, and the output to expect."""
    layers = nn.Conv2d(3, 8, 7, 4), nn.ReLU(), nn.AdaptiveMaxPool2d(2), nn.Flatten()
    model = nn.Sequential(*layers, nn.Dropout(), nn.Linear(32, 10))
    torch.jit.script(model).save(folder / "classifier.pt")
    pixels = torch.randint(256, (1, 224, 224, 3), dtype=torch.uint8)
    pixels.numpy().tofile(folder / "image.rgb")
    image = (pixels / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor(
        [0.229, 0.224, 0.225]
    )
    chances, classes = model.eval()(image.permute(0, 3, 1, 2))[0].softmax(0).topk(3)
    text = "".join(f"{c} {p:.4f}\n" for c, p in zip(classes.tolist(), chances.tolist()))
    return folder / "classifier.pt", folder / "image.rgb", text
