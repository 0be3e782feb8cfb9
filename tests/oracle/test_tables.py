"""CSV, JSON and .npz at the command line."""

import csv
import json
import math
import zipfile

import numpy as np
import pytest
import torch
from echoing import Echo
from harness import assert_same

ROWS = torch.tensor([[1.5, -2, 1234.25], [0, 0.125, 6]])
CLEAN = "1.5,-2,1234.25\n0,0.125,6\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def echo(rushlight):
    return Echo(rushlight)


def test_a_table_is_read_however_it_was_saved(echo, tmp_path):
    texts = [
        CLEAN,
        CLEAN.strip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        "# a b c\n" + CLEAN.replace(",", "  ") + "# the end\n",
        CLEAN.replace("\n", ",\n"),
        "# from x, y, z\n,,\na,b,c\n,,\n" + CLEAN,
        "\n" + CLEAN.replace("\n", "\n \n") + ",,\n",
        GERMAN,
        "sep=;\nBreite, außen;b;c\n" + GERMAN.replace("1234", "1.234"),
        'Measured in March\n\n"a; b","two\nlines","a ""b"""\n' + CLEAN,
        '"1,5","\u22122","1\u00a0234,25"\nFALSE,"1,25e-1",+6\n',
        '1.5,-2,"1,234.25"\n0,.125,6.\n',
        ",a,b,c\n0,1.5,-2,1234.25\n1,0,0.125,6\n",
        ",0,1,2\n0,1.5,-2,1234.25\n1,0,0.125,6\n",
    ]
    files = [text.encode() for text in texts]
    files += [("\ufeffé\tb\tc\r\n" + CLEAN.replace(",", "\t")).encode(f"utf-16-{e}e") for e in "lb"]
    files += [("größe;b;c\n" + GERMAN).encode("cp1252")]
    for number, contents in enumerate(files):
        (tmp_path / f"{number}.CSV").write_bytes(contents)
    assert_same(echo.each(f"{n}.CSV" for n in range(len(files))), (ROWS,) * len(files))


@pytest.mark.parametrize(
    ("text", "cause", "step", "expected"),
    [
        ("1.234;2\n", "line 1 has '1.234'", "csv(decimal=',')", [[1234, 2]]),
        ('a,b\n"1,234",2\n', "decimal mark", "csv(decimal='.')", [[1234, 2]]),
        ("x\n1,5\n2,5\n", "line 2 has 2 cells", "csv(separator=';')", [[1.5], [2.5]]),
        ("0,1\n0.5,2\n", "header or values", "csv(header=False)", [[0, 1], [0.5, 2]]),
        ("a,2020\n1,2\n", "header or values", "csv(header=True)", [[1, 2]]),
        (
            "a,b\n1,NA\n2\n",
            "line 2 has 'NA' in the column 'b'",
            "csv(missing=-1)",
            [[1, -1], [2, -1]],
        ),
        ('a\n""\n2\n', "line 2", "csv(missing=7)", [[7], [2]]),
        ("a,b\n1,2\n,\n3,4\n", "line 3", "csv(missing=0)", [[1, 2], [0, 0], [3, 4]]),
        ("1,,2\n3,,4\n", "in cell 2", "columns(0, 2)", [[1, 2], [3, 4]]),
        ("id,a,b\nx,1,2\n", "'x' in the column 'id'", "columns('b', 1)", [[2, 1]]),
        ("1,cat\n2,dog\n", "'cat' in cell 2", "columns(0)", [[1], [2]]),
        ("1.5;2,5\n", "the decimal mark is '.'", "columns(-1)", [[2.5]]),
    ],
)
def test_a_doubtful_table_is_explained(echo, tmp_path, text, cause, step, expected):
    (tmp_path / "t.csv").write_text(text)
    assert cause in echo.fails("t.csv")
    assert echo(f"t.csv | {step}").tolist() == expected


def test_numbers_keep_their_digits(echo, tmp_path):
    large = torch.tensor([[2**63 - 1, -(2**53) - 1]])
    fine = torch.tensor([[math.pi, 1e-300, math.nan, -math.inf]], dtype=torch.float64)
    for suffix in ("csv", "tsv", "json"):
        for x, dtype in ((large, "i64"), (fine, "f64"), (torch.randn(9, 5), "f32")):
            echo.write(x, f"x.{suffix}")
            assert_same(echo(f"x.{suffix} | {dtype}"), x, rtol=0, atol=0)
    (tmp_path / "t.csv").write_text("1.5,300,1e39\n")
    for step, cause in {"0) | i64": "1.5", "1) | u8": "hold 300", "2)": "hold 1e+39"}.items():
        assert cause in echo.fails(f"t.csv | columns({step}")


def test_text_in_a_table_stays_text(echo, tmp_path):
    texts = ["=1+1", "+1", "-1", "@x", " =1", "\t1", 'say "a,b"\nc', "007", ""]
    echo.write({"=name": texts, "score": -torch.ones(9, 2)}, "t.csv")
    with open(tmp_path / "t.csv", newline="") as file:
        header, *rows = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    assert header == ["'=name", "score_0", "score_1"]
    assert rows == [["'" * (i < 6) + text, -1.0, -1.0] for i, text in enumerate(texts)]
    assert echo("t.csv | columns(0) | raw")[6] == [texts[6]]
    uneven = torch.zeros(2), torch.zeros(3)
    for result, cause in [(torch.zeros(2, 2, 2), "[2, 2, 2]"), (uneven, "has 3 rows")]:
        assert cause in echo.write(result, "t.csv", status=1).stderr


def test_json_is_written_as_any_reader_takes_it(echo, tmp_path):
    result = {
        "floats": torch.tensor([[0.1, 2, math.nan], [math.inf, -math.inf, 1e20]]).t(),
        "rest": (None, True, 2**63 - 1, 1.0, 'é"\x1b', 1 - 2j, {3: torch.tensor([True])}),
        "odd": [torch.tensor(1j), torch.zeros(2, 0), torch.tensor(0.5).bfloat16()],
    }
    expected = {
        "floats": [[0.1, "Infinity"], [2.0, "-Infinity"], ["NaN", 1e20]],
        "rest": [None, True, 2**63 - 1, 1.0, 'é"\x1b', [1.0, -2.0], {"3": [True]}],
        "odd": [[0.0, 1.0], [[], []], 0.5],
    }
    echo.write(result, "r.json")
    for text in ((tmp_path / "r.json").read_text("utf-8"), echo.run("in.pt", "--json").stdout):
        assert_same(json.loads(text, parse_constant=pytest.fail), expected, rtol=0, atol=0)


def test_json_arrays_of_numbers_are_tensors(echo, tmp_path):
    text = '{"ids": [[1, 2]], "x": [1, NaN,], // note\n'
    text += '"rows": [[true], [0.5, 1]], "n": 3, "s": ["a"]}'
    (tmp_path / "a.json").write_text(text, encoding="utf-16")
    expected = {
        "ids": torch.tensor([[1, 2]]),
        "x": torch.tensor([1, math.nan]),
        "rows": [torch.tensor([True]), torch.tensor([0.5, 1])],
        "n": 3,
        "s": ["a"],
    }
    assert_same(echo.each(["a.json", "a.json | ['ids'] | raw"]), (expected, [[1, 2]]))
    damaged = {
        '{"a": 1,\n "b" 2}': "line 2",
        '{"a": 1, "a": 2}': "twice",
        "[9223372036854775808]": "64 bits",
        "[" * 5000: "limit of 1000",
    }
    for text, cause in damaged.items():
        (tmp_path / "bad.json").write_text(text)
        assert cause in echo.fails("bad.json")


def test_npz_files_hold_arrays_by_name(echo, tmp_path):
    arrays = {"z": torch.randn(2, 3), "a": torch.arange(4)}
    np.savez_compressed(tmp_path / "two.npz", **arrays)
    np.savez(tmp_path / "one.npz", arrays["z"])
    words = "two.npz", "two.npz | ['a']", "one.npz"
    assert_same(echo.each(words), (arrays, arrays["a"], arrays["z"]))
    echo.write(arrays, "out.npz")
    with np.load(tmp_path / "out.npz") as file:
        assert_same({name: torch.from_numpy(x) for name, x in file.items()}, arrays)
    with zipfile.ZipFile(tmp_path / "bomb.npz", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("x.npy", bytes(40 << 20))
    assert "memory" in echo.fails("bomb.npz", "--memory-limit", "20M")


def test_a_file_of_arguments_may_name_them(rushlight, tmp_path):
    model = rushlight.save("def forward(x, y, by: int = 1):\n    return (x - y) * by\n")
    np.savez(tmp_path / "a.npz", np.array([5]), y=np.array([3]))
    (tmp_path / "b.json").write_text('{"y": [3], "x": [4], "by": 2}')
    (tmp_path / "c.json").write_text("[[5], [3]]")
    for name in ("a.npz", "b.json", "c.json"):
        assert rushlight.command("run", model, "--args", name, "--json").stdout == "[2]\n"
