"""The files of each release, files that are damaged or of another kind, and saving."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from exporting import Applied, export, with_json, with_records
from harness import assert_same
from make_release_file import Sampler, arguments
from torch import nn, randn
from torch.export.pt2_archive._package import load_pt2, package_pt2

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.pt2"))
WEIGHTS = "data/weights/model_weights_config.json"


@pytest.mark.parametrize("path", RELEASES, ids=lambda path: path.stem)
def test_the_file_of_a_release(rushlight, path):
    with torch.no_grad():
        expected = Sampler()(*arguments(7), times=3)
    rushlight.command("convert", path, "-o", again := rushlight.new_path("again", ".pt2"))
    for each in (path, again):
        assert_same(rushlight.run(each, *arguments(7), options=["times=3"]), expected)
        rushlight.fails(each, *arguments(17), options=["times=3"], words=["'ids' is 17", "16"])
        rushlight.command("check", each)
        report = json.loads(rushlight.command("inspect", each, "--json").stdout)
        assert report["extra_files"] == [{"name": "note", "bytes": 4}]
    # This PyTorch does not read the graphs of older ones.
    if torch.torch_version.TorchVersion(path.stem) >= "2.7":
        assert_same(
            torch.export.load(again).module().requires_grad_(False)(*arguments(7), times=3),
            expected,
        )


def test_there_are_files_of_each_layout():
    assert {"2.4.1", "2.8.0", "2.9.1"} <= {path.stem for path in RELEASES}


@pytest.fixture
def layer(rushlight):
    return rushlight.save(export(nn.Linear(3, 2), randn(4, 3)))


def test_any_name_will_do(rushlight, layer):
    x = randn(4, 3)
    expected = torch.export.load(layer).module()(x).detach()
    rushlight.check(layer.rename(layer.with_suffix(".bin")), x, expected=expected)


def test_several_programs_are_methods(rushlight):
    x, path = randn(4, 3), rushlight.new_path("both", ".pt2")
    models = {"encode": nn.Linear(3, 2), "decode": nn.Linear(3, 5)}
    package_pt2(
        str(path), exported_programs={name: export(each, x) for name, each in models.items()}
    )
    rushlight.command("convert", path, "-o", again := rushlight.new_path("again", ".pt2"))
    for name, model in models.items():
        rushlight.check(path, x, method=name, expected=model(x).detach())
        assert_same(load_pt2(str(again)).exported_programs[name].module()(x), model(x))
    rushlight.fails(path, x, words=["no method 'forward'", "decode, encode"])


def test_converting_the_dtype(rushlight, layer):
    x, wide = randn(4, 3).double(), rushlight.new_path("wide", ".pt2")
    rushlight.command("convert", layer, "--dtype", "f64", "-o", wide)
    expected = torch.export.load(layer).module().double()(x).detach()
    assert_same(rushlight.check(wide, x), expected)


def test_each_kind_keeps_its_name(rushlight, layer):
    message = rushlight.command("convert", layer, "-o", "model.onnx", status=1).stderr
    assert "exported program" in message and ".pt2" in message
    archive = rushlight.save(nn.Linear(3, 2))
    assert "TorchScript" in rushlight.command("convert", archive, "-o", "a.pt2", status=1).stderr


def test_machine_code_is_named_and_never_run(rushlight, layer):
    def compile_ahead(records):
        del records["models/model.json"]
        records["data/aotinductor/model/wrapper.so"] = b"\x7fELF"

    rushlight.fails(with_records(layer, compile_ahead), words=["AOTInductor", "torch.export.save"])


def weight_of(config):
    return config["config"]["weight"]["tensor_meta"]


def graph_of(model):
    return model["graph_module"]["graph"]


@pytest.mark.parametrize(
    "record, change, words",
    [
        (None, lambda m: m["schema_version"].update(major=9), ["version 9", "newer"]),
        (None, lambda m: m["schema_version"].update(major=3), ["version 3", "2.4"]),
        (None, lambda m: m.pop("graph_module"), ["damaged", "graph_module"]),
        (None, lambda m: graph_of(m)["nodes"].clear(), ["damaged", "'linear'"]),
        (None, lambda m: graph_of(m)["inputs"].pop(), ["damaged", "signature"]),
        (None, lambda m: graph_of(m).update(nodes=7), ["damaged", "'nodes'"]),
        (WEIGHTS, lambda c: c["config"].pop("bias"), ["damaged", "'bias'"]),
        (WEIGHTS, lambda c: weight_of(c)["sizes"][0].update(as_int=2**40), ["storage"]),
        (WEIGHTS, lambda c: weight_of(c)["strides"][0].update(as_int=-3), ["stride"]),
        (WEIGHTS, lambda c: weight_of(c)["storage_offset"].update(as_int=1), ["storage"]),
        (WEIGHTS, lambda c: weight_of(c).update(dtype=99), ["code 99"]),
        (WEIGHTS, lambda c: weight_of(c).update(layout=1), ["sparse"]),
    ],
    ids=lambda each: each[-1] if isinstance(each, list) else "",
)
def test_damaged_json(rushlight, layer, record, change, words):
    rushlight.fails(
        with_json(layer, change, record or "models/model.json"), randn(4, 3), words=words
    )


@pytest.mark.parametrize(
    "name, contents, words",
    [
        ("models/model.json", b'{"graph_module": ', ["JSON", "invalid"]),
        ("models/model.json", b"[" * 100000, ["nested", "1000"]),
        ("data/weights/weight_0", b"", ["no values for 'weight'"]),
        ("byteorder", b"middle", ["byte order 'middle'", "neither little nor big"]),
    ],
    ids=["cut short", "deep", "no weights", "unknown byte order"],
)
def test_damaged_records(rushlight, layer, name, contents, words):
    rushlight.fails(
        with_records(layer, lambda records: records.update({name: contents})), words=words
    )


def test_big_endian_weights(rushlight, layer):
    def swap(records):
        records["byteorder"] = b"big"
        for name in ("data/weights/weight_0", "data/weights/weight_1"):
            records[name] = np.frombuffer(records[name], "<f4").astype(">f4").tobytes()

    x = randn(4, 3)
    expected = torch.export.load(layer).module()(x).detach()
    assert_same(rushlight.run(with_records(layer, swap), x), expected)


def test_an_empty_weight_has_an_empty_record(rushlight):
    model = Applied(lambda part, x: x + part.nothing.sum(), nn.Module())
    model.parts[0].register_buffer("nothing", torch.zeros(0, 3))
    rushlight.check(export(model, x := randn(2)), x)
