"""Mixed precision, in its older spelling."""

import torch


def autocast(
    enabled: bool = True, dtype: int = torch.bfloat16, cache_enabled: bool = True
) -> torch.autocast:
    return torch.autocast("cpu", dtype, enabled, cache_enabled)
