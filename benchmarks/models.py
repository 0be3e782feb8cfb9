"""The models that the benchmarks run. All but Silero VAD have random weights."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import torch
from scripted_models import Generator, NormalizedLstm, Potential
from torch import Tensor, nn


@dataclass
class Workload:
    archive: Path
    args: tuple[Any, ...]
    # The model's own ONNX file and inputs. Without them, the archive is exported.
    onnx: tuple[Path, dict[str, Any]] | None = None
    # What is exported instead of the archive. Tracing unrolls its loops, to the peer's gain.
    eager: nn.Module | None = None
    fits_onnx: bool = True
    # What the archive was made from, if that is at hand.
    module: nn.Module | None = None


def silero_file(name: str) -> Path:
    return Path(str(metadata.distribution("silero-vad").locate_file(f"silero_vad/data/{name}")))


def traced(model: nn.Module, folder: Path, *args: Tensor) -> Workload:
    archive = folder / "model.pt"
    torch.jit.trace(model.eval(), args, check_trace=False).save(archive)
    return Workload(archive, args, module=model)


def silero_vad(_folder: Path) -> Workload:
    """One 32 ms frame. The ONNX form takes its state and 64 samples of context from the caller."""
    frame = 0.1 * torch.randn(1, 512)
    inputs = {
        "input": nn.functional.pad(frame, [64, 0]).numpy(),
        "state": torch.zeros(2, 1, 128).numpy(),
        "sr": torch.tensor(16000).numpy(),
    }
    onnx = (silero_file("silero_vad.onnx"), inputs)
    return Workload(silero_file("silero_vad.jit"), (frame, 16000), onnx)


def policy_mlp(folder: Path) -> Workload:
    """A legged robot's controller: 48 observations to 12 joint targets."""
    layers: list[nn.Module] = []
    for inputs, outputs in [(48, 512), (512, 256), (256, 128)]:
        layers += [nn.Linear(inputs, outputs), nn.ELU()]
    return traced(nn.Sequential(*layers, nn.Linear(128, 12)), folder, torch.randn(1, 48))


def image_classifier(name: str, folder: Path) -> Workload:
    import torchvision

    model = torchvision.models.get_model(name)
    # Untrained statistics let the activations fade to subnormals, which would be timed instead.
    torch.optim.swa_utils.update_bn([torch.randn(4, 3, 224, 224)], model)
    return traced(model, folder, torch.randn(1, 3, 224, 224))


class EncoderLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.projections = nn.ModuleList(nn.Linear(width, width) for _ in range(3))
        self.mix = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )
        self.attention_norm = nn.LayerNorm(width)
        self.output_norm = nn.LayerNorm(width)

    def forward(self, x: Tensor) -> Tensor:
        batch, length, width = x.shape
        query, key, value = (
            project(x).view(batch, length, self.heads, -1).transpose(1, 2)
            for project in self.projections
        )
        attended = nn.functional.scaled_dot_product_attention(query, key, value)
        x = self.attention_norm(x + self.mix(attended.transpose(1, 2).reshape(batch, -1, width)))
        return self.output_norm(x + self.feed_forward(x))


class Encoder(nn.Module):
    """BERT at the size of MiniLM-L6, giving the mean of its tokens."""

    def __init__(self, width: int = 384) -> None:
        super().__init__()
        self.words = nn.Embedding(30522, width)
        self.places = nn.Embedding(512, width)
        self.layers = nn.Sequential(
            nn.LayerNorm(width), *(EncoderLayer(width, heads=12) for _ in range(6))
        )

    def forward(self, tokens: Tensor) -> Tensor:
        return self.layers(self.words(tokens) + self.places.weight[: tokens.size(1)]).mean(1)


class Tagger(nn.Module):
    """Two bidirectional LSTM layers, and a score for each tag of each token."""

    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(20000, 128)
        self.lstm = nn.LSTM(128, 256, num_layers=2, bidirectional=True, batch_first=True)
        self.tags = nn.Linear(512, 17)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.tags(self.lstm(self.words(tokens))[0]).log_softmax(-1)


class SpeechEncoder(nn.Module):
    """The size of Whisper tiny's encoder: 30 seconds of mel frames to 1,500 vectors."""

    def __init__(self, width: int = 384) -> None:
        super().__init__()
        self.front = nn.Sequential(
            nn.Conv1d(80, width, 3, padding=1),
            nn.GELU(),
            nn.Conv1d(width, width, 3, 2, 1),
            nn.GELU(),
        )
        self.layers = nn.Sequential(*(EncoderLayer(width, heads=6) for _ in range(4)))

    def forward(self, mels: Tensor) -> Tensor:
        return self.layers(self.front(mels).transpose(1, 2))


def scripted(model: nn.Module, folder: Path, *args: Tensor, fits_onnx: bool = True) -> Workload:
    archive = folder / "model.pt"
    torch.jit.script(model.eval()).save(archive)
    return Workload(archive, args, eager=model, fits_onnx=fits_onnx, module=model)


MODELS: dict[str, Callable[[Path], Workload]] = {
    "silero-vad": silero_vad,
    "policy-mlp": policy_mlp,
    "resnet18": lambda folder: image_classifier("resnet18", folder),
    "resnet50": lambda folder: image_classifier("resnet50", folder),
    "mobilenet-v3": lambda folder: image_classifier("mobilenet_v3_large", folder),
    "minilm": lambda folder: traced(Encoder(), folder, torch.randint(30522, (1, 128))),
    "bilstm": lambda folder: traced(Tagger(), folder, torch.randint(20000, (1, 100))),
    "script-lstm": lambda folder: scripted(NormalizedLstm(), folder, torch.randn(100, 1, 192)),
    "decoder": lambda folder: scripted(Generator(), folder, torch.randint(5000, (1, 1))),
    "speech-encoder": lambda folder: traced(SpeechEncoder(), folder, torch.randn(1, 80, 3000)),
    "potential": lambda folder: scripted(
        Potential(), folder, 9 * torch.rand(80, 3), fits_onnx=False
    ),
}
