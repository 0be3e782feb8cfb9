"""The model.json archives of PyTorch 1.0 to 1.2. What is expected is what those releases give."""

import json

import pytest
import torch
from early_archives import VERSIONS, Module, network, records_of, with_classes_and_state, zipped
from harness import assert_same, pytorch_result
from torch.nn import functional as F


def written(rushlight, records, **how):
    path = rushlight.new_path("early", ".pt")
    path.write_bytes(zipped(records, **how))
    return path


def check(rushlight, path, args, expected):
    """It runs as it is, and once converted, both here and in today's PyTorch."""
    converted = rushlight.new_path("converted", ".pt")
    rushlight.command("convert", path, "-o", converted)
    for result in (
        rushlight.run(path, *args),
        rushlight.run(converted, *args),
        pytorch_result(converted, args),
    ):
        assert_same(result, expected, strides=False)


@pytest.mark.parametrize("release", VERSIONS)
def test_a_traced_network(rushlight, release):
    records, x, expected = network(release)
    path = written(rushlight, records)
    check(rushlight, path, (x,), expected)
    summary = rushlight.command("inspect", path).stdout
    assert "forward(input: Tensor) -> Tensor" in summary and "training" not in summary


def test_classes_attributes_and_saved_state(rushlight):
    path = written(rushlight, with_classes_and_state(), repeated=["libs/__torch__.py"])
    x, table = torch.randn(3), {"a": torch.tensor([1.0, 3, 5])}
    check(rushlight, path, (x,), (3 * x + 1, 14, [1, -2, 200], table, (0.5, "CONSTANTS.c9")))
    assert "note" in rushlight.command("inspect", path).stdout


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("release", VERSIONS)
def test_operators_keep_their_old_meanings(rushlight, release):
    x, i = torch.randn(3, 3), torch.tensor([7, -7, 1])
    image, grid, pairs = x[None, None], x[None, None, :, :2], x[:, :2].contiguous()
    truth = torch.bool if release == "1.2" else torch.uint8
    positive, as_real = (x > 0).to(truth), torch.view_as_real
    cases = {
        "torch.div(i, 2)": torch.tensor([3, -3, 0]),
        "torch.div(i, CONSTANTS.c0)": torch.tensor([3, -3, 0]),
        "torch.mul(i, 2.5)": i * 2,
        "torch.add_(torch.clone(i), CONSTANTS.c0, alpha=3)": i + 6,
        "torch.mul(x, CONSTANTS.c0)": x * 2.5,
        "torch.mul(i, torch.add(torch.sum(torch.zeros_like(x)), 2.5, 1))": i * 2,
        "torch.div(torch.add(torch.sum(torch.zeros_like(x)), 15.5, 1), i)": torch.tensor(
            [2, -2, 15]
        ),
        "torch.div(i, torch.neg(i))": torch.tensor([-1, -1, -1]),
        "torch.clamp(i, None, 2.5)": i.clamp(max=2),
        "torch.ge(i, 1.5)": (i >= 1).to(truth),
        "torch.add(torch.gt(x, 0), torch.gt(x, 0), alpha=1)": positive + positive,
        "torch.mul(x, 2) if torch.gt(torch.dim(x), 1) else x": x * 2,
        "torch.masked_fill(x, torch._cast_Byte(torch.gt(x, 0), False), 0)": x.clamp(max=0),
        "torch.where(torch.gt(x, 0), x, torch.neg(x))": x.abs(),
        "torch.masked_select(x, torch.gt(x, 0))": x[x > 0],
        "torch.index_put(x, [torch.gt(x, 0)], torch.sum(x), False)": x.where(x <= 0, x.sum()),
        "torch.index(x, [annotate(Tensor, None), torch.remainder(i, 3)])": x[:, i % 3],
        "torch.full([2], 3, dtype=None, layout=None, device=None)": torch.full([2], 3.0),
        "torch.arange(3, dtype=None, layout=None, device=None)": torch.arange(3.0),
        "torch._argmax(x, 1, False)": x.argmax(1),
        "torch.frobenius_norm(x)": x.norm(),
        "torch.cross(x, torch.t(x), -1)": torch.cross(x, x.T, 0 if release == "1.0" else 1),
        "torch.grid_sampler(image, grid, 0, 0)": F.grid_sample(image, grid, align_corners=True),
        "torch.thnn_im2col(image, [2, 2], [1, 1], [0, 0], [1, 1])": F.unfold(image, 2),
        "(torch.adaptive_max_pool2d(image, [2]))[0]": F.adaptive_max_pool2d(image, 2),
        "torch.rfft(x, 2, True, True)": as_real(torch.fft.rfft2(x, norm="ortho")),
        "torch.irfft(torch.rfft(x, 1, False, True), 1, False, True, [3])": x,
        "torch.ifft(torch.fft(pairs, 1, False), 1, False)": pairs,
        "torch.stft(x, 2, 1, None, None, False, True)": as_real(
            torch.stft(x, 2, 1, window=torch.ones(2), center=False, return_complex=True)
        ),
        "(torch.symeig(x, False, True))[0]": torch.linalg.eigvalsh(x, "U"),
        "(torch.solve(x, torch.mul(torch.eye(3), 2)))[0]": x / 2,
    }
    code = (
        "def forward(self, x: Tensor, i: Tensor, image: Tensor, grid: Tensor, pairs: Tensor)"
        f" -> List[Tensor]:\n  return [{', '.join(cases)}]\n"
    )
    records = records_of(Module(code), release, [torch.tensor(2.5, dtype=torch.float64)])
    check(rushlight, written(rushlight, records), (x, i, image, grid, pairs), list(cases.values()))


def test_damage_is_named(rushlight):
    records = network("1.1")[0]

    def changed(change):
        model = json.loads(records["model.json"])
        change(model, model["mainModule"]["submodules"][0]["submodules"][1])
        return records | {"model.json": json.dumps(model).encode()}

    def without(name):
        return {key: each for key, each in records.items() if key != name}

    def with_code(old, new):
        return records | {"code/model.py": records["code/model.py"].replace(old, new)}

    for damaged, words in [
        (records | {"model.json": records["model.json"][:-9]}, "JSON"),
        (records | {"tensors/3": bytes(4)}, "storage"),
        (records | {"attributes.pkl": b"\x80\x02(t."}, "attributes.pkl has no value 0"),
        (records | {"attributes.pkl": b"\x80\x02K\x01."}, "malformed pickle"),
        (without("tensors/3"), "no record 'tensors/3'"),
        (without("code/model.py"), "no record 'code/model.py'"),
        (with_code(b"set = 0", b"set = 7"), "operator set 7"),
        (with_code(b"op_version", b"version"), "op_version_set"),
        (with_code(b"CONSTANTS.c1", b"CONSTANTS.c99"), "no tensor 99"),
        (changed(lambda m, _: m["tensors"][3].update(dims=["3", "x"])), "'x' where an integer"),
        (changed(lambda m, _: m["tensors"][3].update(dims=["3"])), "strides"),
        (changed(lambda m, _: m["tensors"][3].update(offset="-1")), "offset"),
        (changed(lambda m, _: m["tensors"][3].update(dataType="STRING")), "type STRING"),
        (changed(lambda m, _: m.update(tensors=3)), "'tensors' is not"),
        (changed(lambda _, m: m["parameters"][0].update(tensorId="-1")), "no tensor -1"),
        (changed(lambda _, m: m["parameters"][0].update(name="bias")), "two members named 'bias'"),
        (changed(lambda _, m: m["parameters"][0].update(name='a"\n')), "name that cannot be one"),
        (changed(lambda _, m: m["attributes"][0].update(type="int")), "must be int"),
        (changed(lambda _, m: m.update(getStateAttributeId="0")), "no __setstate__"),
    ]:
        done = rushlight.command("inspect", written(rushlight, damaged), status=1)
        assert words in done.stderr
