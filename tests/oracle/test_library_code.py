"""What PyTorch's own Python leaves in archives, and the same calls from source files."""

import pytest
import torch
from harness import assert_same, import_source
from torch import Tensor, nn

HEADER = "import math\nimport torch\nimport torch.nn.functional as F\n"


def check_in_both_forms(rushlight, body: str, **inputs) -> None:
    """`body` is the lines of a function of the tensors `inputs`."""
    path = rushlight.save(f"{HEADER}def forward({', '.join(inputs)}):{body}")
    for model in (path, import_source(path).forward):
        rushlight.check(model, *inputs.values())


class Attends(nn.Module):
    def __init__(self):
        super().__init__()
        self.attention = nn.MultiheadAttention(8, 2, batch_first=True)
        self.after = nn.TransformerEncoderLayer(8, 2, 6, batch_first=True)
        self.before = nn.TransformerEncoderLayer(
            8, 4, 6, activation="gelu", batch_first=True, norm_first=True
        )
        for parameter in self.parameters():
            nn.init.normal_(parameter, std=0.4)

    def forward(self, x: Tensor, future: Tensor, padding: Tensor):
        attended = (
            self.attention(x, x, x),
            self.attention(x, x, x, padding, average_attn_weights=False),
        )
        return attended, [
            self.attention(x, x, x, need_weights=False, attn_mask=future)[0],
            self.after(x),
            self.before(x, future),
            self.before(x, None, padding),
            self.after(x, future, padding),
            self.after(x, future.float() * 0.5),
            self.after(x, ~future.t()),
        ]


@pytest.mark.parametrize("form", ["scripted", "frozen"])
def test_attention_modules_on_their_path_for_inference(rushlight, form):
    module = torch.jit.script(Attends().eval().requires_grad_(False))
    assert "_transformer_encoder_layer_fwd" in module.after.code
    future = torch.ones(3, 3).triu(1) > 0
    saved = torch.jit.freeze(module) if form == "frozen" else module
    rushlight.check(saved, torch.randn(2, 3, 8), future, future[:2], meta=True)


def test_multi_head_attention_forward(rushlight):
    source = f"""{HEADER}
def forward(x, w, b, o):
    attend = F.multi_head_attention_forward
    packed = (4, 2, w, b, None, None, False)
    extra, scores = x[:1, :1], x.view(6, 2, 2)
    torch.manual_seed(2)
    return [
        attend(x, x, x, *packed, 0.0, o, None),
        attend(x, x * 2, x * 3, *packed, 0.3, o, b[:4], attn_mask=scores),
        attend(x, x, x, *packed, 0.0, o, None, False, w[:3, :2] > 1, False, o[:2, :2] > 1),
        attend(x, x, x, *packed, 0.0, o, None, False, None, False, o[:2, :2], is_causal=True),
        attend(x, x, x, *packed, 0.0, o, None, static_k=scores, static_v=scores * 2),
        attend(
            x[0], x[1, :2], x[1, 1:], 4, 2, w, None, extra, -extra, True, 0.0, o, None, False,
            b[:2], True, w[:3, :2], average_attn_weights=False,
        ),
        attend(
            x, x[..., :2], x[..., 1:], 4, 1, None, b, None, None, False, 0.0, o, None,
            use_separate_proj_weight=True, q_proj_weight=o, k_proj_weight=o[:, :2],
            v_proj_weight=o[:, 1:],
        ),
    ]
"""
    arguments = torch.randn(2, 3, 4), torch.randn(12, 4) / 2, torch.randn(12), torch.randn(4, 4) / 4
    rushlight.check(source, *arguments)


@pytest.mark.filterwarnings("ignore:.*(upsample|interpolate)")
def test_rarer_layers(rushlight):
    body = """
    torch.manual_seed(5)
    labels = torch.tensor([[3, 0, -1, 1], [1, 1, 2, 0], [-1, 0, 0, 0]])
    return [
        F.bilinear(y, y, x[:, :1].expand(2, 4, 4), x[:, 0, 0]),
        F.bilinear(y[0], y[:, 0], x.transpose(1, 2)),
        F.rrelu(x),
        F.rrelu(x, 0.1, 0.9, training=True),
        F.rrelu(x.clone(), training=True, inplace=True),
        F.multi_margin_loss(y, labels[1, 1:]),
        F.multi_margin_loss(y, labels[1, 1:], 2, 0.5, y[0], reduction="none"),
        F.multilabel_margin_loss(y, labels, reduction="none"),
        F.multilabel_margin_loss(y[0], labels[0]),
        F.adaptive_max_pool1d_with_indices(x, 2)[1],
        F.upsample_nearest(x, 7),
        F.upsample_bilinear(x[None], scale_factor=1.5),
        torch.ops.aten.__interpolate(x[None], 7),
        torch.ops.aten.__interpolate(x[None], None, 1.7),
        torch.ops.aten.__interpolate(x[None], None, [1.7, 2.2], "bilinear", False, False),
        torch.special.expit(x),
        torch.fft.rfftfreq(7, 0.5),
        torch.ops.aten._cast_Long(x * 9),
        torch.nn.init.uniform_(y.clone()),
        torch.nn.init.constant_(y.clone(), 2.0),
    ]
"""
    check_in_both_forms(rushlight, body, x=torch.randn(2, 3, 4), y=torch.randn(3, 4))


def test_primitives_that_are_compositions(rushlight):
    body = """
    prims = torch.ops.prims
    here = x.device
    return [
        prims.sign(x),
        prims.fill(x, 2.0),
        prims.prod(x, [0, 2]),
        prims.var(x, [1], 0.0),
        prims.copy_strided(x[0], [1, 3]),
        prims.iota(4, start=1, step=-2, dtype=torch.int32, device=here, requires_grad=False),
        prims.full_like(x, 3, dtype=torch.int8, device=here, requires_grad=False),
    ]
"""
    check_in_both_forms(rushlight, body, x=torch.randn(2, 3, 4))


def test_contexts_that_change_nothing(rushlight):
    def forward(x: Tensor):
        with torch.autograd.profiler.record_function("gram"), torch.cuda.amp.autocast():
            return x @ x.t(), x.is_pinned()

    x = torch.randn(2, 3)
    rushlight.check(forward, x)
    source = """
    import torch
    def forward(x):
        with torch.profiler.record_function("gram"), torch.cuda.amp.autocast():
            with torch.amp.autocast("cpu", enabled=False):
                return x @ x.t()
    """
    rushlight.check(source, x, expected=x @ x.t())


def test_augmented_remainder_keeps_the_sign_of_the_dividend(rushlight):
    body = """
    number, whole = float(x[0]), -7
    number %= 2.0
    whole %= 2.5
    x[1:] %= -2
    return x, number, whole, x % 2
"""
    check_in_both_forms(rushlight, body, x=torch.tensor([-3.5, 3.0, -5.0]))


def test_a_numbered_cpu_is_another_device(rushlight):
    body = """
    return x.to("cpu:0") is x, x.to("cpu") is x, str(x.to("cpu:0").device)
"""
    check_in_both_forms(rushlight, body, x=torch.ones(2))


def test_a_pinned_upload_runs_on_the_cpu(rushlight):
    def upload(x: Tensor):
        return x.pin_memory().to("cuda", non_blocking=True).add_(1), x

    x = torch.randn(2)
    assert_same(rushlight.run(upload, x, device="cpu"), (x + 1, x))


def test_a_group_of_one_value_has_no_statistics(rushlight):
    source = f"{HEADER}def forward(x):\n    return F.group_norm(x, 3)\n"
    rushlight.check(source, torch.randn(1, 3, 2))
    rushlight.fails(source, torch.randn(1, 3, 1), words=["more than 1 value"])


def test_the_polar_parts_of_a_spectrum(rushlight):
    body = """
    spectrum = torch.complex(x, x.flip(1)).t()
    return spectrum.abs() ** 2, spectrum.angle() + 1
"""
    x = torch.tensor([[0.0, 3.0, 0.0], [-1e18, 2.0, 1e-30]])
    check_in_both_forms(rushlight, body, x=x)


def test_any_of_pythons_exceptions_can_be_raised(rushlight):
    source = "def forward(name: str):\n    raise FileNotFoundError(name)\n"
    rushlight.fails(source, "vocab", words=["FileNotFoundError: vocab"])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return x.to(torch.flaot32)", "did you mean 'float32'"),
        ("return x * math.pie", "did you mean 'pi'"),
        ("return torch.nn.functinal.relu(x)", "did you mean 'functional'"),
        ("return torch.jit.isinstanc(x, int)", "did you mean 'isinstance'"),
        ("y: torch.Tensr = x", "did you mean 'Tensor'"),
        ("return F.dropout(x, p=1)", "torch.nn.functional.dropout: argument 'p'"),
        ("return F.dropout(x, p=1)", "convert it with float()"),
        ("sizes = []; sizes.append(1)", "unless it is annotated"),
        ("sizes = {}; sizes['a'] = 1", "unless it is annotated"),
    ],
)
def test_mistakes_name_their_remedy(rushlight, line, words):
    source = f"{HEADER}def forward(x):\n    {line}\n"
    rushlight.fails(source, torch.ones(1), words=[words], levels=[()])
