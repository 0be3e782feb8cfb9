"""What the sweep found, and how it is printed."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import geometric_mean


@dataclass
class Case:
    operator: str
    dtype: str
    size: str
    layout: str
    source: str
    shapes: list[list[int]]
    ours_us: float = 0
    theirs_us: float = 0
    fault: str | None = None

    @property
    def ratio(self) -> float:
        return self.ours_us / self.theirs_us

    def __str__(self) -> str:
        return f"{self.operator:44} {self.dtype:9} {self.size:5} {self.layout:10}"


@dataclass
class Findings:
    cases: list[Case] = field(default_factory=list)
    # For each operator with no case, the first reason.
    untimed: dict[str, str] = field(default_factory=dict)


def print_means(title: str, cases: list[Case]) -> None:
    mean, slower = geometric_mean(c.ratio for c in cases), sum(c.ratio > 1 for c in cases)
    print(f"{title:12} {mean:5.2f}   slower in {slower} of {len(cases)}")


def print_times(cases: list[Case], most_rows: int) -> None:
    print(f"{'worst first':71} {'rushlight':>12} {'PyTorch':>13}  ratio")
    for case in sorted(cases, key=lambda case: -case.ratio)[:most_rows]:
        print(f"{case} {case.ours_us:9.1f} us {case.theirs_us:10.1f} us {case.ratio:6.2f}")
    print("\ngeometric mean of our time over PyTorch's")
    print_means("all", cases)
    for key in ("dtype", "size", "layout"):
        groups = defaultdict(list)
        for case in cases:
            groups[getattr(case, key)].append(case)
        for title, group in groups.items():
            print_means(title, group)


def print_untimed(untimed: dict[str, str]) -> None:
    by_reason = defaultdict(list)
    for operator, reason in untimed.items():
        by_reason[reason].append(operator)
    for reason, names in by_reason.items():
        print(
            textwrap.fill(f"not timed ({reason}): {' '.join(names)}", 100, subsequent_indent="  ")
        )


def print_faults(cases: list[Case]) -> None:
    """One example for each kind of fault in each operator."""
    groups = defaultdict(list)
    for case in cases:
        if case.fault:
            groups[case.fault.partition(":")[0], case.operator].append(case)
    for _, (case, *others) in sorted(groups.items(), key=lambda item: item[0]):
        call = case.source.partition("return torch.ops.")[2].strip()
        print(f"\nDISAGREES {case} and in {len(others)} more cases")
        print(f"  {call} on {case.shapes}\n  {case.fault}")


def print_findings(findings: Findings, most_rows: int) -> None:
    if timed := [case for case in findings.cases if case.theirs_us]:
        print_times(timed, most_rows)
    print()
    print_untimed(findings.untimed)
    print_faults(findings.cases)
