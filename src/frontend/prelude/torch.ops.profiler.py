"""What `record_function` calls in an archive. The labels have no effect here."""

from typing import Any, Optional

import torch
from __torch__.torch.classes.profiler import _RecordFunction
from torch import Tensor


def _record_function_enter(name: str, args: Optional[str] = None) -> Tensor:
    return torch.zeros([0])


def _record_function_enter_new(name: str, args: Optional[str] = None) -> _RecordFunction:
    return _RecordFunction()


def _record_function_exit(record: Any) -> None:
    pass
