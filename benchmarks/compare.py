"""Times rushlight beside libtorch, ONNX Runtime and OpenVINO, on well-known models or on your own.

The runtimes take turns, so that a change in the machine's load falls on all alike. Each figure is
the median over the turns of a turn's median call. libtorch gets the best of its plain, frozen and
optimize_for_inference forms. The peers are called from Python, so the time of calling a model that
does nothing is taken off theirs. Each answer is first checked against libtorch's, and a peer whose
answer differs is left out.

On a GPU the one peer is libtorch, with TF32 off. A call is timed from arguments on the host to the
end of the GPU's work.
"""

import argparse
import copy
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from statistics import median
from typing import Any

import torch
from chart import COLOURS, write_chart
from models import MODELS, Workload, traced

BINARY = Path(__file__).resolve().parent.parent / "build" / "rushlight"
# libtorch profiles and recompiles a model during its first calls.
WARM_UP_CALLS = 5

# Each is read as its library starts. PyTorch heeds the last three, and OpenVINO that of oneDNN.
# ONNX Runtime has no such setting.
AVX2_ONLY = {
    "RUSHLIGHT_ISA": "avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}
OPENVINO_TYPES = {"float32": "f32", "bfloat16": "bf16"}
LEAST_COSINE = 0.99

Call = Callable[[], object]
# Raises AssertionError if an answer is wrong.
Check = Callable[[Any], None]
# An ONNX file, and its inputs by name.
OnnxModel = tuple[Path, dict[str, Any]]
# Runs for about so many seconds, and gives the median call in milliseconds.
Timer = Callable[[float], float]


def is_held_to_avx2() -> bool:
    return AVX2_ONLY.items() <= os.environ.items()


def median_ms(call: Call, seconds: float) -> float:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return median(times) * 1000


def peer_timer(
    name: str, prepare: Callable[[], Call], check: Check | None, overhead_ms: float
) -> dict[str, Timer]:
    """The peer's timer under its name, or nothing if it cannot run the model or answers wrongly."""
    failure = "cannot run it"
    try:
        call = prepare()
        answer = call()
        if check:
            failure = "is left out, as its answer differs from libtorch's"
            check(answer)
            failure = "cannot run it again"
        for _ in range(WARM_UP_CALLS):
            call()
    except Exception as error:
        print(f"  ({name} {failure}: {' '.join(str(error).split())[:160]})", file=sys.stderr)
        return {}
    return {name: lambda seconds: median_ms(call, seconds) - overhead_ms}


LIBTORCH_FORMS: dict[str, Callable[[Any], Any]] = {
    "plain": lambda module: module,
    "frozen": torch.jit.freeze,
    "optimized": torch.jit.optimize_for_inference,
}


def moved(args: tuple[Any, ...], device: str) -> list[Any]:
    return [arg.to(device) if isinstance(arg, torch.Tensor) else arg for arg in args]


def loaded(workload: Workload, device: str = "cpu") -> Any:
    module = torch.jit.load(workload.archive, map_location=device).eval()
    # So that a model which differentiates its input pays nothing for its weights.
    for parameter in module.parameters():
        parameter.requires_grad_(False)
    return module


def libtorch_call(workload: Workload, form: str, device: str = "cpu") -> Call:
    module = LIBTORCH_FORMS[form](loaded(workload, device))
    args = copy.deepcopy(workload.args)
    if device == "cpu":
        return partial(module.forward, *args)

    def call_and_wait() -> object:
        answer = module.forward(*moved(args, device))
        torch.cuda.synchronize(device)
        return answer

    return call_and_wait


def exported(workload: Workload, path: Path) -> OnnxModel:
    if workload.onnx:
        return workload.onnx
    names = [f"input{i}" for i in range(len(workload.args))]
    module = workload.eager or loaded(workload)
    torch.onnx.export(module, copy.deepcopy(workload.args), path, input_names=names, dynamo=False)
    return path, {name: torch.as_tensor(arg).numpy() for name, arg in zip(names, workload.args)}


def onnx_call(export: Callable[[], OnnxModel]) -> Call:
    # It would otherwise report to its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    path, inputs = export()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.log_severity_level = 3
    # Its threads would otherwise go on spinning through the next runtime's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return partial(session.run, None, {i.name: inputs[i.name] for i in session.get_inputs()})


def openvino_call(export: Callable[[], OnnxModel], precision: str) -> Call:
    import openvino

    path, inputs = export()
    core = openvino.Core()
    has_bfloat16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    if precision == "bfloat16" and (is_held_to_avx2() or not has_bfloat16):
        raise RuntimeError("it has no bfloat16 mode with these instructions")
    model = core.read_model(path)
    given = {port.any_name: inputs[port.any_name] for port in model.inputs}
    # It is faster for knowing the shapes.
    model.reshape({name: openvino.PartialShape(list(x.shape)) for name, x in given.items()})
    settings = {
        # Left to itself, it takes bfloat16 wherever the processor has that.
        "INFERENCE_PRECISION_HINT": OPENVINO_TYPES[precision],
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_NUM_THREADS": torch.get_num_threads(),
        "ENABLE_CPU_PINNING": False,
    }
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    return lambda: request.infer(given, share_inputs=True, share_outputs=True).to_tuple()


def tensors_in(answer: Any) -> list[torch.Tensor]:
    """In the order of an ONNX model's outputs."""
    if isinstance(answer, dict):
        return tensors_in(list(answer.values()))
    if isinstance(answer, list | tuple):
        return [tensor for item in answer for tensor in tensors_in(item)]
    if answer is None or isinstance(answer, str):
        return []
    return [torch.as_tensor(answer).detach().cpu()]


def assert_near(answer: Any, expected: Any, precision: str = "float32") -> None:
    """For an answer in any containers. An ONNX model's state may follow its results."""
    given, wanted = tensors_in(answer), tensors_in(expected)
    assert len(given) >= len(wanted), f"{len(given)} results against {len(wanted)}"
    for ours, theirs in zip(given, wanted):
        assert ours.shape == theirs.shape, f"the shape {ours.shape} against {theirs.shape}"
        if precision == "float32":
            assert_agree(ours.to(theirs.dtype), theirs)
        # Rounding may rightly change a choice, such as a decoder's of a token.
        elif theirs.is_floating_point() and not torch.equal(ours, theirs):
            a, b = ours.double().flatten(), theirs.double().flatten()
            cosine = a @ b / (a.norm() * b.norm())
            assert cosine >= LEAST_COSINE, f"their cosine is {cosine:.4f}"


def assert_agree(ours: Any, theirs: Any) -> None:
    if isinstance(theirs, dict):
        assert_agree(list(ours.items()), list(theirs.items()))
    elif isinstance(theirs, list | tuple):
        assert len(ours) == len(theirs), f"{len(ours)} items against {len(theirs)}"
        for pair in zip(ours, theirs):
            assert_agree(*pair)
    elif isinstance(theirs, torch.Tensor | float | complex):
        torch.testing.assert_close(ours, theirs, rtol=1e-3, atol=1e-3, equal_nan=True)
    else:
        assert ours == theirs, f"{ours!r} against {theirs!r}"


class Comparison:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.ratios: dict[str, dict[str, float]] = {}
        idle = traced(torch.nn.Identity(), folder, torch.zeros(1))
        self.libtorch_overhead = median_ms(libtorch_call(idle, "plain"), 0.2)
        self.onnx_peers: dict[str, Callable[[Callable[[], OnnxModel]], Call]] = {
            "ONNX Runtime": onnx_call,
            "OpenVINO": partial(openvino_call, precision=options.precision),
        }
        self.overheads: dict[str, float] = {}
        export = partial(exported, idle, folder / "model.onnx")
        for name, prepare in self.onnx_peers.items() if options.on_cpu else ():
            for timer in peer_timer(name, partial(prepare, export), None, 0).values():
                self.overheads[name] = timer(0.2)

    def rushlight(self, command: str, workload: Workload, *words: object) -> str:
        args = self.folder / "args.pt"
        torch.save(workload.args, args)
        line = [self.options.binary, command, workload.archive, "--args", args, *words]
        line += ["--threads", self.options.threads, "--device", self.options.device]
        line += ["--precision", self.options.precision]
        done = subprocess.run([str(word) for word in line], capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"rushlight cannot run {workload.archive}:\n{done.stderr}")
        return done.stdout

    def check_answer(self, workload: Workload, expected: Any) -> None:
        answer = self.folder / "answer.pt"
        self.rushlight("run", workload, "-o", answer)
        try:
            if self.options.precision == "float32":
                assert_agree(torch.load(answer), expected)
            else:
                assert_near(torch.load(answer), expected, self.options.precision)
        except AssertionError as error:
            sys.exit(f"rushlight and libtorch disagree on {workload.archive}:\n{error}")

    def timers(self, workload: Workload) -> dict[str, Timer]:
        def ours(seconds: float) -> float:
            report = self.rushlight("bench", workload, "--json", "--seconds", seconds)
            return json.loads(report)["median_ms"]

        expected = None
        if not self.options.no_check:
            expected = loaded(workload)(*copy.deepcopy(workload.args))
            self.check_answer(workload, expected)

        def check_for(peer: str) -> Check | None:
            precision = self.options.precision if peer == "OpenVINO" else "float32"
            check = partial(assert_near, expected=expected, precision=precision)
            return None if self.options.no_check else check

        timers: dict[str, Timer] = {"rushlight": ours}
        for form in LIBTORCH_FORMS:
            prepare = partial(libtorch_call, workload, form, self.options.device)
            timers |= peer_timer(form, prepare, check_for(form), self.libtorch_overhead)
        export = cache(partial(exported, workload, self.folder / "model.onnx"))
        for name, overhead in self.overheads.items() if workload.fits_onnx else ():
            prepare = partial(self.onnx_peers[name], export)
            timers |= peer_timer(name, prepare, check_for(name), overhead)
        return timers

    def row(self, model: str, workload: Workload) -> list[str]:
        timers = self.timers(workload)
        turns = [
            {name: timer(self.options.seconds) for name, timer in timers.items()}
            for _ in range(self.options.turns)
        ]
        times = {name: median(turn[name] for turn in turns) for name in timers}
        best = min((f for f in LIBTORCH_FORMS if f in times), key=times.__getitem__, default="")

        peers = {"libtorch": best} | {name: name for name in self.onnx_peers}
        self.ratios[model] = {
            p: times[k] / times["rushlight"] for p, k in peers.items() if k in times
        }

        def cells(peer: str) -> list[str]:
            if peer not in times:
                return ["-", "-"]
            return [f"{times[peer]:.4g}", f"{times[peer] / times['rushlight']:.2f}x"]

        return [
            f"{times['rushlight']:.4g}",
            *(c for peer in peers.values() for c in cells(peer)),
            best,
        ]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("models", nargs="*", metavar="MODEL", help=f"an archive, or one of {', '.join(MODELS)}")
    add("--args", type=Path, help="an archive's arguments: a tuple saved with torch.save")
    add("--threads", type=int, default=1, help="for each runtime (default 1)")
    add("--device", default="cpu", help="cpu (the default), cuda or cuda:N")
    add("--precision", choices=OPENVINO_TYPES, default="float32", help="of rushlight and OpenVINO")
    add("--avx2", action="store_true", help="hold each runtime to AVX2, as far as it allows")
    add("--turns", type=int, default=5, help="for each runtime (default 5)")
    add("--seconds", type=float, default=0.5, help="of one turn (default 0.5)")
    add("--no-check", action="store_true", help="do not compare answers, as for a random model")
    add("--chart", type=Path, metavar="FILE", help="also draw the ratios, as SVG")
    add("--binary", type=Path, default=BINARY, help="default: build/rushlight")
    options = parser.parse_args()
    options.on_cpu = options.device == "cpu"
    for name in options.models:
        if name not in MODELS and not Path(name).is_file():
            parser.error(f"{name} is neither a file nor one of {', '.join(MODELS)}")
        if name not in MODELS and not (options.args and options.args.is_file()):
            parser.error(f"{name} needs --args FILE, a tuple saved with torch.save")
    if min(options.threads, options.turns, options.seconds) <= 0:
        parser.error("--threads, --turns and --seconds must be positive")
    if not options.on_cpu and (options.avx2 or options.precision != "float32"):
        parser.error("--avx2 and --precision are for the CPU")
    if not options.binary.is_file():
        parser.error(f"there is no {options.binary}: run make")
    return options


def version_of(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "(not installed)"


def print_setting(options: argparse.Namespace) -> None:
    if options.on_cpu:
        setting = (
            f"{options.threads} thread(s), with ONNX Runtime {version_of('onnxruntime')},"
            f" OpenVINO {version_of('openvino')} and"
        )
    else:
        setting = f"{torch.cuda.get_device_name(options.device)}, with"
    print(f"Milliseconds a call on {setting} PyTorch {torch.__version__}.")
    if options.precision != "float32":
        print(f"rushlight and OpenVINO compute in {options.precision}, and the others in float32.")
    if options.avx2:
        print("rushlight is held to AVX2. So is libtorch, but for MKL on processors not by Intel.")
        print("So is OpenVINO, but for the linear layers that it gives to MLAS.")
        print("ONNX Runtime cannot be held, and uses all that the processor has.")
    print("A ratio is the peer's time over rushlight's.")


def main() -> None:
    options = parse_options()
    if options.avx2 and not is_held_to_avx2():
        # PyTorch has started already.
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | AVX2_ONLY)
    warnings.simplefilter("ignore")
    torch.set_num_threads(options.threads)
    torch.backends.cudnn.allow_tf32 = False
    print_setting(options)
    line = "{:<14} {:>10} {:>10} {:>8} {:>13} {:>8} {:>10} {:>8}  {}".format
    peers = (word for peer in COLOURS for word in (peer, "ratio"))
    print(line("model", "rushlight", *peers, "libtorch form"))
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options, Path(folder))
        for name in options.models or MODELS:
            torch.manual_seed(0)
            if name in MODELS:
                try:
                    workload = MODELS[name](Path(folder))
                except ImportError as error:
                    print(f"  ({name} cannot be made here: {error})", file=sys.stderr)
                    continue
            else:
                args = torch.load(options.args, map_location="cpu")
                if not isinstance(args, tuple):
                    sys.exit(f"{options.args} must hold a tuple, such as (x,)")
                workload = Workload(Path(name), args)
            print(line(Path(name).name, *comparison.row(Path(name).name, workload)), flush=True)
    if options.chart:
        title = f"How many times as fast rushlight is, on {options.threads} thread(s)"
        title += "" if options.precision == "float32" else f", in {options.precision}"
        title += ", with AVX2" if options.avx2 else ""
        write_chart(options.chart, title, comparison.ratios)


if __name__ == "__main__":
    main()
