"""Trains a small network to read digits drawn in noisy text, and saves it as TorchScript.

Writes digits.pt, and digits.txt: a picture to try it on, which it was not trained on.
"""

import io
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import torch
from torch import Tensor, nn

FONT = [
    " ###    #    ###  ####     #  #####  ###  #####  ###   ### ",
    "#   #  ##   #   #     #   ##  #     #         # #   # #   #",
    "#   #   #       #     #  # #  ####  #        #  #   # #   #",
    "#   #   #      #   ###  #  #      # ####    #    ###   ####",
    "#   #   #     #       # #####     # #   #  #    #   #     #",
    "#   #   #    #        #    #  #   # #   #  #    #   #     #",
    " ###   ###  ##### ####     #   ###   ###   #     ###   ### ",
]
GLYPH_HEIGHT, GLYPH_WIDTH = 7, 5
CELL = 8


def draw(digits: Tensor, noise: float) -> Tensor:
    """Each digit at a random place in a cell of its own, with a share of the pixels flipped."""
    font = torch.tensor([[mark == "#" for mark in row] for row in FONT])
    glyphs = font.unfold(1, GLYPH_WIDTH, GLYPH_WIDTH + 1)
    cells = torch.zeros(len(digits), CELL, CELL, dtype=torch.bool)
    for cell, digit in zip(cells, digits):
        top = int(torch.randint(CELL - GLYPH_HEIGHT + 1, ()))
        left = int(torch.randint(CELL - GLYPH_WIDTH, ()))
        cell[top : top + GLYPH_HEIGHT, left : left + GLYPH_WIDTH] = glyphs[:, digit]
    return (cells ^ (torch.rand(cells.shape) < noise)).float()


class DigitReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.cell = CELL
        self.scores = nn.Sequential(
            nn.Conv2d(1, 12, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(12, 16, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Flatten(),
            nn.Linear(CELL * CELL * 4, 10),
        )

    def forward(self, rows: list[str]) -> str:
        if len(rows) != self.cell or len(rows[0]) % self.cell != 0:
            raise ValueError("the picture must be 8 rows high, and 8 columns wide for each digit")
        picture = torch.as_tensor([[0.0 if mark == " " else 1.0 for mark in row] for row in rows])
        cells = picture.view(self.cell, -1, self.cell).transpose(0, 1).unsqueeze(1)
        ranking = self.scores(cells).sort(dim=1, descending=True)[1]
        return "".join([str(int(ranked[0])) for ranked in ranking])


def train(reader: DigitReader) -> None:
    optimizer = torch.optim.Adam(reader.parameters(), lr=5e-3)
    for _ in range(600):
        digits = torch.randint(10, (64,))
        loss = nn.functional.cross_entropy(reader.scores(draw(digits, 0.06)[:, None]), digits)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


def save_without_sources(module: torch.jit.ScriptModule, path: Path) -> None:
    """As torch.jit.save, less the debug records, which hold this machine's file paths."""
    with ZipFile(io.BytesIO(module.save_to_buffer())) as full, ZipFile(path, "w") as lean:
        for name in full.namelist():
            if not name.endswith(".debug_pkl"):
                lean.writestr(ZipInfo(name), full.read(name))


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    reader = DigitReader()
    train(reader)
    folder = Path(__file__).parent
    archive = torch.jit.script(reader.eval())
    save_without_sources(archive, folder / "digits.pt")

    cells = draw(torch.tensor([3, 1, 4, 1, 5, 9, 2, 6]), 0.03)
    rows = ["".join("#" if pixel else " " for pixel in row) for row in torch.hstack(list(cells))]
    (folder / "digits.txt").write_text("[" + ",\n ".join(f'"{row}"' for row in rows) + "]\n")
    print("PyTorch reads", archive(rows))


if __name__ == "__main__":
    main()
