"""The npm package, installed from its tarball, beside PyTorch."""

import json
import shutil
from pathlib import Path

import pytest
import torch
import torchvision
from embedding_support import EXAMPLES, Twin, run
from javascript_support import save_lacking, save_program
from torch import Tensor

DTYPES = """float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64 bool complex64
complex128 float16 bfloat16 float8_e5m2 float8_e4m3fn float8_e5m2fnuz float8_e4m3fnuz
float8_e8m0fnu""".split()


def to_json(tensor: Tensor) -> dict:
    data = tensor.contiguous().view(-1).view(torch.uint8).numpy().tobytes().hex()
    return {"dtype": str(tensor.dtype).removeprefix("torch."), "shape": tensor.shape, "bytes": data}


def from_json(value: dict):
    if "bytes" not in value:
        return value
    dtype = getattr(torch, value["dtype"])
    tensor = torch.frombuffer(bytearray.fromhex(value["bytes"]), dtype=dtype).view(value["shape"])
    tensor.numbers = value["numbers"]
    return tensor


def call_in_node(project: Path, archive: Path, *calls) -> list:
    """Each call is a method, its arguments and its keywords."""
    (project / "calls.json").write_text(json.dumps(calls, default=to_json))
    printed = run("node", "calls.js", archive, "calls.json", cwd=project)
    return json.loads(printed, object_hook=from_json)


def test_the_api(npm_project):
    for name in ("digits.pt", "digits.txt"):
        shutil.copy(EXAMPLES / name, npm_project)
    Twin.saved_in(npm_project)
    save_program(npm_project / "program.pt2")
    save_lacking(npm_project / "lacking.pt")
    assert "fail 0" in run("node", "--expose-gc", "api.test.js", cwd=npm_project)


def test_the_types(npm_project, emscripten):
    options = "--strict --noEmit --target es2022 --module nodenext".split()
    run(*emscripten, "tsc", *options, npm_project / "typed.ts", cwd=npm_project)


def test_silero_keeps_the_state_of_each_stream(npm_project, speech):
    speech.check("node", npm_project / "detect_voice.js")


def test_mobilenet(npm_project, tmp_path):
    model = torchvision.models.mobilenet_v3_small()
    torch.optim.swa_utils.update_bn([torch.randn(4, 3, 96, 96)], model)
    images = torch.randn(4, 1, 3, 96, 96)
    torch.jit.trace(model.eval(), images[0]).save(tmp_path / "model.pt")
    calls = [("forward", [image], {}) for image in images]
    results = call_in_node(npm_project, tmp_path / "model.pt", *calls)
    torch.testing.assert_close(results, [model(image) for image in images], rtol=1e-4, atol=1e-5)


def test_an_exported_program_at_other_sizes(npm_project, tmp_path):
    model = save_program(tmp_path / "program.pt2")
    inputs = [(torch.randn(rows, 4), torch.randn(3)) for rows in (2, 5, 5, 5, 9)]
    calls = [("forward", [x], {"gain": gain}) for x, gain in inputs]
    results = call_in_node(npm_project, tmp_path / "program.pt2", *calls)
    torch.testing.assert_close(results, [model(x, gain=gain) for x, gain in inputs])


def test_containers(npm_project, tmp_path):
    args = [[torch.randn(2, 3), torch.randn(2, 3)], {"a": 2, "b": 0.5}, (7, "é"), None]
    (result,) = call_in_node(npm_project, Twin.saved_in(tmp_path), ("mixed", args, {}))
    expected = Twin().mixed(*args)
    torch.testing.assert_close(result[:3], expected[:3])
    assert tuple(result[3:]) == expected[3:]


@pytest.mark.parametrize("name", DTYPES)
def test_each_dtype_crosses_and_is_read(npm_project, tmp_path, name):
    dtype = getattr(torch, name)
    if dtype == torch.bool:
        x = torch.rand(2, 8) > 0.5
    elif dtype.itemsize <= 2:
        every = torch.arange(256**dtype.itemsize)
        x = every.to(torch.uint8 if dtype.itemsize == 1 else torch.int16).view(dtype).view(2, -1)
    else:
        x = torch.randint(256, (2, 64), dtype=torch.uint8).view(dtype)
    torch.jit.trace(lambda x: x.t(), x, check_trace=False).save(f"{tmp_path}/transpose.pt")
    (result,) = call_in_node(npm_project, tmp_path / "transpose.pt", ("forward", [x], {}))
    assert to_json(result) == to_json(x.t())

    expected = x.t().reshape(-1)
    if dtype.is_floating_point or dtype.is_complex:
        parts = torch.view_as_real(expected).view(-1) if dtype.is_complex else expected
        numbers = [float(part) for number in result.numbers for part in number.split()]
        actual = torch.tensor(numbers, dtype=torch.float64)
        torch.testing.assert_close(actual, parts.double(), rtol=0, atol=0, equal_nan=True)
    else:
        assert result.numbers == [str(number).lower() for number in expected.tolist()]


@pytest.mark.parametrize("name", ["float16", "bfloat16"])
def test_numbers_are_rounded_as_in_pytorch(npm_project, name):
    dtype = getattr(torch, name)
    exact = torch.arange(2**15, dtype=torch.int16).view(dtype).double()
    exact = exact[exact.isfinite()]
    ties = (exact[1:] + exact[:-1]) / 2
    numbers = torch.cat(
        [exact, ties, -ties, ties * (1 + 1e-6), ties * (1 - 1e-6), exact[-300:] * 1.01]
    )
    (npm_project / "numbers.json").write_text(json.dumps(numbers.tolist()))
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ Tensor }} from "rushlight";
        console.log(new Tensor("{name}", JSON.parse(readFileSync("numbers.json"))).data.join());
    """
    bits = run("node", "--input-type=module", "--eval", script, cwd=npm_project).split(",")
    assert list(map(int, bits)) == numbers.float().to(dtype).view(torch.uint16).tolist()


def test_pytorch_loads_what_is_saved(npm_project, tmp_path):
    script = """
        import { writeFileSync } from "node:fs";
        import { load } from "rushlight";
        const model = await load(process.argv[1]);
        model.setAttribute("labels", ["é"]);
        writeFileSync(process.argv[1], model.save());
    """
    path = Twin.saved_in(tmp_path)
    run("node", "--input-type=module", "--eval", script, path, cwd=npm_project)
    saved, x = torch.jit.load(path).eval(), torch.randn(2, 4)
    assert saved.labels == ["é"]
    torch.testing.assert_close(saved(x), Twin().eval()(x))


def test_the_package_has_its_licences_and_no_dependencies(npm_project):
    package = npm_project / "node_modules" / "rushlight"
    assert "dependencies" not in json.loads((package / "package.json").read_text())
    assert "Apache License" in (package / "LICENSE").read_text()
    licences = (package / "THIRD-PARTY-LICENSES").read_text()
    assert "no copy of this licence" not in licences
    for name in ("highway", "fmt", "eigen", "libdeflate", "Emscripten", "musl", "libcxx"):
        assert name in licences
