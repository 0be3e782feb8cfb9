"""Draws a benchmark's ratios as an SVG bar chart."""

import math
from html import escape
from pathlib import Path

COLOURS = {"libtorch": "#d9822b", "ONNX Runtime": "#3b78b5", "OpenVINO": "#7a52a8"}
LEFT, TOP, ROW, OCTAVE = 190, 62, 48, 110


def write_chart(path: Path, title: str, ratios: dict[str, dict[str, float]]) -> None:
    """`ratios` has each peer's time over rushlight's, by model. Bars grow from a ratio of 1."""
    most = max(ratio for by_peer in ratios.values() for ratio in by_peer.values())
    octaves = max(math.ceil(math.log2(most)), 4)
    width, bottom = LEFT + octaves * OCTAVE + 50, TOP + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 28}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]

    def text(x: float, y: float, words: str, style: str = "") -> None:
        parts.append(f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>')

    def bar(x: float, y: float, length: float, colour: str) -> None:
        parts.append(
            f'<rect x="{x:.0f}" y="{y}" width="{length:.0f}" height="12" fill="{colour}"/>'
        )

    text(12, 22, title, 'font-size="14" font-weight="bold"')
    for place, (peer, colour) in enumerate(COLOURS.items()):
        bar(LEFT + 145 * place, 34, 12, colour)
        text(LEFT + 145 * place + 18, 45, f"over {peer}")
    for octave in range(octaves + 1):
        x = LEFT + octave * OCTAVE
        parts.append(f'<path d="M{x} {TOP - 6}V{bottom}" stroke="{"#ddd" if octave else "#333"}"/>')
        text(x, bottom + 16, f"{2**octave}x", 'text-anchor="middle"')
    for row, (model, by_peer) in enumerate(ratios.items()):
        text(12, TOP + ROW * row + 24, model)
        for place, (peer, ratio) in enumerate(by_peer.items()):
            y, length = TOP + ROW * row + 14 * place, OCTAVE * math.log2(ratio)
            bar(LEFT + min(length, 0), y, abs(length), COLOURS[peer])
            text(LEFT + max(length, 0) + 5, y + 10, f"{ratio:.2f}")
    path.write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")
