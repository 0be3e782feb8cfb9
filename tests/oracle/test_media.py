"""Pictures and sounds at the command line, against PIL, torchvision and Python's own readers."""

import io
import math
import struct
import wave
import zlib

import numpy as np
import pytest
import torch
from echoing import Echo
from harness import assert_same
from PIL import Image, ImageOps
from torchvision import transforms
from torchvision.transforms import functional

BICUBIC = transforms.InterpolationMode.BICUBIC


@pytest.fixture
def echo(rushlight):
    return Echo(rushlight)


def photo(height=45, width=70, channels=3):
    smooth = torch.nn.functional.interpolate(torch.rand(1, channels, 5, 7), (height, width))[0]
    return functional.to_pil_image((smooth + 0.2 * torch.randn_like(smooth)).clamp(0, 1))


def exactly(actual, expected):
    assert_same(list(actual), list(expected), rtol=0, atol=0)


def png_file(width, height, depth, colour, rows, interlace=0):
    def chunk(name, contents):
        check = struct.pack(">I", zlib.crc32(name + contents))
        return struct.pack(">I", len(contents)) + name + contents + check

    header = struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlace)
    parts = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


def test_pictures_have_the_pixels_that_pil_gives(echo, tmp_path):
    rgb, rgba = photo(), photo(channels=4)
    saves = {
        "plain.jpg": (rgb, {}),
        "FULL.JPEG": (rgb, {"subsampling": 0, "quality": 98}),
        "progressive.jpg": (rgb, {"progressive": True, "subsampling": 1}),
        "grey.jpg": (rgb.convert("L"), {}),
        "inks.jpg": (Image.frombytes("CMYK", rgba.size, rgba.tobytes()), {}),
        "rgb.png": (rgb, {}),
        "keyed.png": (rgb, {"transparency": rgb.getpixel((3, 4))}),
        "rgba.png": (rgba, {}),
        "grey.png": (rgb.convert("L"), {}),
        "grey alpha.png": (rgba.convert("LA"), {}),
        "bits.png": (rgb.convert("1"), {}),
        "palette.png": (rgb.quantize(13), {"bits": 4, "transparency": 2}),
        "named_wrongly.npy": (rgb, {"format": "PNG"}),
    }
    for name, (picture, options) in saves.items():
        picture.save(tmp_path / name, **options)
    for mode, step in {"RGB": "", "L": "| gray", "RGBA": "| rgba"}.items():
        opened = [Image.open(tmp_path / name).convert("RGBA").convert(mode) for name in saves]
        exactly(echo.each(name + step for name in saves), map(functional.to_tensor, opened))
    exactly([echo("rgb.png | raw")], [functional.pil_to_tensor(rgb).contiguous()])


def test_deep_and_interlaced_pngs_keep_their_levels(echo, tmp_path):
    levels = np.random.default_rng(0).integers(0, 65536, (9, 11, 3)).astype(">u2")
    passes = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2)]
    parts = [levels[y::down, x::across] for y, x, down, across in [*passes, (1, 0, 2, 1)]]
    rows = b"".join(b"\0" + row.tobytes() for part in parts for row in part)
    (tmp_path / "deep.png").write_bytes(png_file(11, 9, 16, 2, rows, interlace=1))
    expected = torch.from_numpy(levels.astype("i4")).permute(2, 0, 1).contiguous()
    exactly(echo.each(["deep.png | raw", "deep.png"]), [expected, expected / 65535])


def test_pictures_are_turned_upright(echo, tmp_path):
    names = []
    for orientation in range(1, 10):
        for suffix, order in (("jpg", ">"), ("png", "<")):
            exif = Image.Exif()
            exif.endian, exif[0x10F], exif[0x112] = order, "maker", orientation
            names.append(f"{orientation}.{suffix}")
            photo(8, 13).save(tmp_path / names[-1], exif=exif)
    upright = [ImageOps.exif_transpose(Image.open(tmp_path / name)) for name in names]
    exactly(echo.each(names), map(functional.to_tensor, upright))


@pytest.mark.parametrize("size", [(333, 500), (97, 64), (20, 31)])
def test_steps_are_torchvisions_transforms(echo, tmp_path, size):
    photo(*size).save(tmp_path / "a.jpg")
    picture = Image.open(tmp_path / "a.jpg")
    steps = {
        "resize(48)": transforms.Resize(48),
        "resize(37, 53)": transforms.Resize((37, 53)),
        "resize(50, mode='bicubic')": transforms.Resize(50, BICUBIC),
        "crop(25)": transforms.CenterCrop(25),
        "crop(18, 70)": transforms.CenterCrop((18, 70)),
        "gray | resize(28, 28)": lambda x: x.convert("L").resize((28, 28), Image.BILINEAR),
    }
    for ours, (name, step) in zip(echo.each(f"a.jpg | {s} | raw" for s in steps), steps.items()):
        distance = (ours.int() - functional.pil_to_tensor(step(picture))).abs()
        # PIL rounds its weights, so a sum that is all but a tie may fall the other way.
        assert distance.max() <= ("resize" in name) and distance.float().mean() < 0.02, name

    x = functional.to_tensor(picture)
    usual = functional.normalize(x, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    words = ["a.jpg | normalize | batch", "[a.jpg, a.jpg] | normalize(0.5, [1, 2, 4]) | batch"]
    other = functional.normalize(x, 0.5, [1, 2, 4])
    expected = usual[None], torch.stack([other, other]), functional.resize(x, 16)
    assert_same(echo.each([*words, "a.jpg | f32 | resize(16)"]), expected)


def test_pictures_are_written(echo, tmp_path):
    for channels, mode in enumerate(["L", "LA", "RGB", "RGBA"], 1):
        x = torch.rand(1, channels, 5, 7)
        echo.write(x, "out.PNG")
        written = Image.open(tmp_path / "out.PNG")
        assert written.mode == mode
        assert torch.equal(functional.pil_to_tensor(written), (x[0] * 255 + 0.5).byte())
    for x in (torch.tensor([[0, 20]]), torch.tensor([[7, 40000]])):
        echo.write(x, "classes.png")
        assert np.asarray(Image.open(tmp_path / "classes.png")).tolist() == x.tolist()
    picture = photo(90, 120)
    echo.write(functional.to_tensor(picture), "out.jpg")
    picture.save(theirs := io.BytesIO(), "JPEG", quality=95, subsampling=0)
    assert Image.open(tmp_path / "out.jpg").tobytes() == Image.open(theirs).tobytes()


@pytest.mark.parametrize(
    ("result", "name", "cause"),
    [
        (torch.tensor([[-0.5, 1.0]]), "r.png", "goes from -0.5 to 1"),
        (torch.tensor([[math.nan]]), "r.png", "nan"),
        (torch.tensor([[70000]]), "r.png", "70000"),
        (torch.zeros(2, 3, 4, 4), "r.png", "[2, 3, 4, 4]"),
        (torch.zeros(4, 2, 2), "r.jpg", "alpha"),
        (torch.tensor([[300]]), "r.jpg", "above 255"),
        ((torch.zeros(2, 2),), "r.png", "one tensor"),
        (torch.zeros(100, 2), "r.wav", "[100, 2]"),
        (torch.zeros(3).long(), "r.wav", "int64"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(echo, tmp_path, result, name, cause):
    (tmp_path / name).write_text("old")
    rate = ["--rate", 8000] * name.endswith(".wav")
    assert cause in echo.write(result, name, *rate, status=1).stderr
    assert (tmp_path / name).read_text() == "old" and not list(tmp_path.glob(".*"))


def test_damaged_and_oversized_pictures_are_refused(echo, tmp_path):
    def saved(kind, **options):
        photo().save(file := io.BytesIO(), kind, **options)
        return file.getvalue()

    def claiming(side, jpeg):
        at = jpeg.index(b"\xff\xc2") + 5
        return jpeg[:at] + struct.pack(">HH", side, side) + jpeg[at + 4 :]

    png, progressive = saved("PNG"), saved("JPEG", progressive=True)
    files = [
        (saved("JPEG")[:-300], "truncated"),
        (png[:-300], "truncated"),
        (png[:200] + bytes([png[200] ^ 1]) + png[201:], "not a valid PNG"),
        (png_file(100_000, 100_000, 8, 0, bytes(100)), "past the limit"),
        (png_file(9000, 9000, 1, 0, bytes(1126 * 9000)), "memory"),
        (claiming(60_000, progressive), "past the limit"),
        (claiming(9000, progressive), "memory"),
        (saved("GIF"), "Convert it to PNG"),
    ]
    for contents, cause in files:
        (tmp_path / "bad").write_bytes(contents)
        assert cause in echo.fails("bad", "--memory-limit", "50M")


def wav_file(frames, encoding, bits, *, order="<", extended=False, size=None, rate=8000):
    def chunk(name, contents, size=None):
        length = struct.pack(order + "I", len(contents) if size is None else size)
        return name + length + contents + bytes(len(contents) % 2)

    fields = 0xFFFE if extended else encoding, 2, rate, rate * bits // 4, bits // 4, bits
    header = struct.pack(order + "HHIIHH", *fields)
    if extended:
        header += struct.pack("<HHII12x", 22, bits, 3, encoding)
    parts = chunk(b"LIST", b"odd"), chunk(b"fmt ", header), chunk(b"data", frames, size)
    return chunk(b"RIFF" if order == "<" else b"RIFX", b"WAVE" + b"".join(parts))


def test_sounds_are_scaled_to_one(echo, tmp_path):
    x = np.array([[-1, 0.5], [0, -0.25], [127 / 128, 1 / 128]])
    shorts, longs = (x * 2**15).astype("<i2").tobytes(), (x * 2**31).astype("<i4")
    long_sizes = b"ds64" + struct.pack("<IQQQI", 28, 0, len(shorts), 3, 0)
    files = [
        wav_file((x * 128 + 128).astype("u1").tobytes(), 1, 8),
        wav_file(shorts, 1, 16) + b"id3 \2\0\0\0ab",
        wav_file(shorts, 1, 16, size=0xFFFFFFFF),
        wav_file((x * 2**15).astype(">i2").tobytes(), 1, 16, order=">"),
        wav_file(longs.view("u1").reshape(-1, 4)[:, 1:].tobytes(), 1, 24, extended=True),
        wav_file(longs.tobytes(), 1, 32),
        wav_file(x.astype("<f4").tobytes(), 3, 32, extended=True),
        wav_file(x.tobytes(), 3, 64),
        b"RF64\xff\xff\xff\xffWAVE" + long_sizes + wav_file(shorts, 1, 16, size=2**32 - 1)[12:] * 2,
    ]
    for number, contents in enumerate(files):
        (tmp_path / f"{number}.wav").write_bytes(contents)
    expected = torch.tensor(x).float().t().contiguous()
    exactly(echo.each(f"{n}.wav" for n in range(len(files))), [expected] * len(files))
    steps = "1.wav | mono | [:, 1:]", "1.wav | rate", "1.wav | raw"
    exactly(echo.each(steps), [expected.mean(0, True)[:, 1:], 8000, (expected * 2**15).short()])

    codes = bytes([0x00, 0x80, 0xFF, 0x55, 0xD5, 0x2A])
    laws = {7: [-32124, 32124, 0, -716, 716, -5372], 6: [-5504, 5504, 848, -8, 8, -32256]}
    for encoding, levels in laws.items():
        (tmp_path / "phone.wav").write_bytes(wav_file(codes, encoding, 8))
        assert echo("phone.wav | raw").t().flatten().tolist() == levels
    for contents, cause in [(files[0][:-3], "truncated"), (wav_file(codes, 2, 8), "compressed")]:
        (tmp_path / "bad.wav").write_bytes(contents)
        assert cause in echo.fails("bad.wav")


@pytest.mark.parametrize(("old", "new"), [(44100, 16000), (8000, 16000), (48000, 16001)])
def test_resampling_keeps_a_tone_and_drops_what_would_alias(echo, tmp_path, old, new):
    def tone(pitch, rate, count):
        return np.sin(2 * np.pi * pitch * np.arange(count) / rate)

    frames = np.stack([tone(440, old, 3001), tone(15000, old, 3001) * (old > new)], 1)
    (tmp_path / "a.wav").write_bytes(wav_file(frames.tobytes(), 3, 64, rate=old))
    (low, high), rate = echo.each([f"a.wav | resample({new})", f"a.wav | resample({new}) | rate"])
    assert (rate, len(low)) == (new, math.ceil(3001 * new / old))
    np.testing.assert_allclose(low[20:-20], tone(440, new, len(low))[20:-20], atol=2e-3)
    assert high[20:-20].abs().max() < 2e-3


def test_sounds_are_written_without_clipping(echo, tmp_path):
    loud = torch.randn(1, 2, 33) * 3
    echo.write(loud, "loud.wav", "--rate", 22050)
    exactly(echo.each(["loud.wav", "loud.wav | rate"]), [loud[0], 22050])
    for x in (
        torch.tensor([[1, -2, 3], [4, 5, -32768]]).short(),
        torch.tensor([[9, 0, 255]]).byte(),
    ):
        echo.write(x, "pcm.wav", "--rate", 8000)
        with wave.open(str(tmp_path / "pcm.wav")) as file:
            assert file.getparams()[:4] == (len(x), x.element_size(), 8000, 3)
            assert file.readframes(3) == x.t().numpy().tobytes()
    assert "--rate" in echo.write(loud, "loud.wav", status=2).stderr


def test_silero_scores_the_first_chunk_of_a_wav(rushlight, tmp_path, speech):
    voice = np.fromfile(speech.recordings[0], np.float32)
    frames = np.stack([voice * 1.5, voice * 0.5], 1)
    (tmp_path / "talk.wav").write_bytes(wav_file(frames.tobytes(), 3, 32, rate=16000))
    words = "talk.wav | mono | [:, :512]", "talk.wav | rate"
    rushlight.command("run", speech.model, *words, "-o", "score.npy")
    expected = speech.expected[str(speech.recordings[0])][0]
    np.testing.assert_allclose(np.load(tmp_path / "score.npy"), [[expected]], atol=1e-5)
    assert "is a WAV sound" in rushlight.command("run", "talk.wav", status=1).stderr
