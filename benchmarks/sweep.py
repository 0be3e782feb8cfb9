"""Times each tensor operator of docs/operators.md beside PyTorch, and checks that they agree.

Both sides run one scripted function by turns, and a figure is the least time. Each is charged the
same for the call from Python: the smaller of their two overheads.
"""

import argparse
import dataclasses
import itertools
import json
import warnings
from pathlib import Path
from typing import Any

import rushlight
import torch
from operator_sweep import calls, measure
from operator_sweep.report import Case, Findings, print_findings

DTYPES = "float32 float64 float16 bfloat16 int64 uint8 bool complex64 quint8".split()
SIZES = ("small", "large")
LAYOUTS = ("contiguous", "strided")
# The operators that these dtypes are usual for.
USUAL = {
    "complex64": "add sub mul div neg abs angle exp log sqrt pow conj* resolve_conj eq where sum "
    "mean cumsum mm bmm matmul dot cat clone flip roll index_select fft_* _fft_c2c linalg_solve",
    "quint8": "quantized::* dequantize int_repr relu sigmoid tanh hardtanh hardsigmoid clamp cat "
    "mean max_pool2d *avg_pool2d upsample_nearest2d upsample_bilinear2d channel_shuffle",
}
# Random, undefined, or one of several right answers.
INCOMPARABLE = (
    "*empty* resize_* *rand* *normal* *dropout* *uniform* bernoulli cauchy exponential geometric "
    "multinomial binomial _standard_gamma _sample_dirichlet *svd linalg_eig *linalg_eigvals *eigh"
)
# These return places along the last dimension, where any of several equal values will do.
CHOOSERS = "sort argsort topk kthvalue mode median nanmedian"
# PyTorch's kernels for these read any tensor as if it were contiguous.
BLIND_TO_STRIDES = "_scaled_dot_product_flash* _weight_norm_interface _masked_softmax"
# These write an argument, though PyTorch's schema does not say so.
WRITERS = "*batch_norm*"


def first_fault(case: Case, call: calls.Call, name: str, pair: measure.Pair) -> str | None:
    dtype = getattr(torch, case.dtype)
    if case.layout == "strided" and calls.matches(name, BLIND_TO_STRIDES):
        return None
    compares = not calls.matches(name, INCOMPARABLE)
    choices = call.arguments[0] if calls.matches(name, CHOOSERS) else None
    for fault in measure.differences(pair, dtype, compares, choices):
        if not fault.startswith("values") or not measure.agrees_in_float64(pair, call, dtype):
            return fault
    return None


def measure_case(case: Case, call: calls.Call, schema: Any, seconds: float) -> None:
    name = calls.short_name(schema)
    try:
        pair = measure.Pair(call, schema.is_mutable or calls.matches(name, WRITERS))
        case.fault = first_fault(case, call, name, pair)
    except rushlight.Error as error:
        case.fault = f"fails: {str(error).splitlines()[0]}"
        return
    pair.answer = pair.expected = None
    excess = measure.excess_overheads(call)

    def net_us(seconds: float) -> list[float]:
        return [max(t - e, t / 10) * 1e6 for t, e in zip(pair.least_times(seconds), excess)]

    case.ours_us, case.theirs_us = net_us(seconds)
    # A second look keeps noise out of the worst rows.
    if case.ratio > 1 and case.ours_us < 5e4:
        case.ours_us, case.theirs_us = map(min, (case.ours_us, case.theirs_us), net_us(seconds))


def suits(operator: str, dtype: str) -> bool:
    if dtype in USUAL:
        return calls.matches(operator, USUAL[dtype])
    return not operator.startswith("quantized::")


def sweep_setting(
    operators: list[str], dtype: str, size: str, layout: str, seconds: float, findings: Findings
) -> None:
    binder = calls.Binder(size, getattr(torch, dtype), layout == "strided")
    sources = set()
    for operator in operators:
        for schema in calls.overloads(operator) if suits(operator, dtype) else []:
            try:
                call = binder.call(schema)
                tensors = list(measure.leaves(call.arguments))
                is_strided = not all(tensor.is_contiguous() for tensor in tensors)
                if call.source in sources or (layout == "strided" and not is_strided):
                    continue
                sources.add(call.source)
                title = f"{operator}.{schema.overload_name}".rstrip(".")
                case = Case(title, dtype, size, layout, call.source, [[*t.shape] for t in tensors])
                measure_case(case, call, schema, seconds)
                findings.cases.append(case)
            except calls.Unsuited as error:
                findings.untimed.setdefault(operator, str(error))


def sweep(options: argparse.Namespace) -> Findings:
    findings, operators = Findings(), []
    for operator in calls.catalogue():
        space, _, name = operator.rpartition("::")
        if not calls.matches(operator, " ".join(options.names)):
            continue
        if space not in ("", "quantized"):
            findings.untimed[f"{space}::*"] = "left out"
        elif calls.matches(operator, calls.UNCHECKED):
            findings.untimed[operator] = "left out"
        elif calls.overloads(operator):
            operators.append(operator)
    for dtype, size, layout in itertools.product(options.dtype, options.size, options.layout):
        sweep_setting(operators, dtype, size, layout, options.seconds, findings)
    for case in findings.cases:
        findings.untimed.pop(case.operator.partition(".")[0], None)
    return findings


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="globs, such as 'fft_*'")
    parser.add_argument("--dtype", nargs="+", choices=DTYPES, default=DTYPES)
    parser.add_argument("--size", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--layout", nargs="+", choices=LAYOUTS, default=LAYOUTS)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=0.001, help="the least for a case")
    parser.add_argument("--rows", type=int, default=100, help="how many of the worst to print")
    parser.add_argument("--json", type=Path, help="a file for all the cases")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore")
    measure.keep_freed_memory()
    torch.set_num_threads(options.threads)
    rushlight.set_thread_count(options.threads)
    # There is nothing to fuse in one operator, and profiling runs would only add calls.
    torch._C._set_graph_executor_optimize(False)
    with torch.no_grad():
        findings = sweep(options)
    print_findings(findings, options.rows)
    if options.json:
        options.json.write_text(json.dumps(dataclasses.asdict(findings), indent=1) + "\n")


if __name__ == "__main__":
    main()
