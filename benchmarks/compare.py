"""Times rushlight beside libtorch and ONNX Runtime, on well-known models or on your own.

The runtimes take turns, so that a change in the machine's load falls on all alike. Each figure is
the median over the turns of a turn's median call. libtorch gets the best of its plain, frozen and
optimize_for_inference forms. The peers are called from Python, so the time of calling a model that
does nothing is taken off theirs. rushlight's answer is first checked against libtorch's.

On a GPU the one peer is libtorch, with TF32 off. A call is timed from arguments on the host to the
end of the GPU's work.
"""

import argparse
import copy
import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib import metadata
from pathlib import Path
from statistics import median
from typing import Any

import torch
from chart import write_chart
from models import MODELS, Workload, traced

BINARY = Path(__file__).resolve().parent.parent / "build" / "rushlight"
# libtorch profiles and recompiles a model during its first calls.
WARM_UP_CALLS = 5

Call = Callable[[], object]
# Runs for about so many seconds, and gives the median call in milliseconds.
Timer = Callable[[float], float]


def median_ms(call: Call, seconds: float) -> float:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return median(times) * 1000


def peer_timer(name: str, prepare: Callable[[], Call], overhead_ms: float) -> dict[str, Timer]:
    """The peer's timer under its name, or nothing if it cannot run the model."""
    try:
        call = prepare()
        for _ in range(WARM_UP_CALLS):
            call()
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:120]
        print(f"  ({name} cannot run it: {reason})", file=sys.stderr)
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

    def call_and_wait() -> None:
        module.forward(*moved(args, device))
        torch.cuda.synchronize(device)

    return call_and_wait


def exported(workload: Workload, path: Path) -> tuple[Path, dict[str, Any]]:
    names = [f"input{i}" for i in range(len(workload.args))]
    module = workload.eager or loaded(workload)
    torch.onnx.export(module, workload.args, path, input_names=names, dynamo=False)
    return path, {name: torch.as_tensor(arg).numpy() for name, arg in zip(names, workload.args)}


def onnx_call(workload: Workload, folder: Path) -> Call:
    import onnxruntime

    path, inputs = workload.onnx or exported(workload, folder / "model.onnx")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.log_severity_level = 3
    # Its threads would otherwise go on spinning through the next runtime's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return partial(session.run, None, {i.name: inputs[i.name] for i in session.get_inputs()})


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
        self.onnx_overhead = median_ms(onnx_call(idle, folder), 0.2) if options.on_cpu else 0

    def rushlight(self, command: str, workload: Workload, *words: object) -> str:
        args = self.folder / "args.pt"
        torch.save(workload.args, args)
        line = [self.options.binary, command, workload.archive, "--args", args, *words]
        line += ["--threads", self.options.threads, "--device", self.options.device]
        done = subprocess.run([str(word) for word in line], capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"rushlight cannot run {workload.archive}:\n{done.stderr}")
        return done.stdout

    def check_answer(self, workload: Workload) -> None:
        answer = self.folder / "answer.pt"
        self.rushlight("run", workload, "-o", answer)
        module = loaded(workload)
        expected = module(*copy.deepcopy(workload.args))
        try:
            assert_agree(torch.load(answer), expected)
        except AssertionError as error:
            sys.exit(f"rushlight and libtorch disagree on {workload.archive}:\n{error}")

    def timers(self, workload: Workload) -> dict[str, Timer]:
        def ours(seconds: float) -> float:
            report = self.rushlight("bench", workload, "--json", "--seconds", seconds)
            return json.loads(report)["median_ms"]

        timers: dict[str, Timer] = {"rushlight": ours}
        for form in LIBTORCH_FORMS:
            prepare = partial(libtorch_call, workload, form, self.options.device)
            timers |= peer_timer(form, prepare, self.libtorch_overhead)
        if not (self.options.on_cpu and workload.fits_onnx):
            return timers
        prepare = partial(onnx_call, workload, self.folder)
        return timers | peer_timer("ONNX Runtime", prepare, self.onnx_overhead)

    def row(self, model: str, workload: Workload) -> list[str]:
        if not self.options.no_check:
            self.check_answer(workload)
        timers = self.timers(workload)
        turns = [
            {name: timer(self.options.seconds) for name, timer in timers.items()}
            for _ in range(self.options.turns)
        ]
        times = {name: median(turn[name] for turn in turns) for name in timers}
        best = min((f for f in LIBTORCH_FORMS if f in times), key=times.__getitem__, default="")

        peers = {"libtorch": best, "ONNX Runtime": "ONNX Runtime"}
        self.ratios[model] = {
            p: times[k] / times["rushlight"] for p, k in peers.items() if k in times
        }

        def cells(peer: str) -> list[str]:
            if peer not in times:
                return ["-", "-"]
            return [f"{times[peer]:.4g}", f"{times[peer] / times['rushlight']:.2f}x"]

        return [f"{times['rushlight']:.4g}", *cells(best), *cells("ONNX Runtime"), best]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("models", nargs="*", metavar="MODEL", help=f"an archive, or one of {', '.join(MODELS)}")
    add("--args", type=Path, help="an archive's arguments: a tuple saved with torch.save")
    add("--threads", type=int, default=1, help="for each runtime (default 1)")
    add("--device", default="cpu", help="cpu (the default), cuda or cuda:N")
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
    if not options.binary.is_file():
        parser.error(f"there is no {options.binary}: run make")
    return options


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore")
    torch.set_num_threads(options.threads)
    line = "{:<14} {:>10} {:>10} {:>8} {:>13} {:>8}  {}".format
    if options.on_cpu:
        setting = (
            f"{options.threads} thread(s), with ONNX Runtime {metadata.version('onnxruntime')} and"
        )
    else:
        torch.backends.cudnn.allow_tf32 = False
        setting = f"{torch.cuda.get_device_name(options.device)}, with"
    print(f"Milliseconds a call on {setting} PyTorch {torch.__version__}.")
    print("A ratio is the peer's time over rushlight's.")
    print(line("model", "rushlight", "libtorch", "ratio", "ONNX Runtime", "ratio", "libtorch form"))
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
        write_chart(options.chart, title, comparison.ratios)


if __name__ == "__main__":
    main()
