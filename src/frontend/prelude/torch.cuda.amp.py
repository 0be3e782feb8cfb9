"""Mixed precision, in its older spelling."""

import torch


def autocast(
    enabled: bool = True, dtype: int = torch.float16, cache_enabled: bool = True
) -> torch.autocast:
    return torch.autocast("cuda", dtype, enabled, cache_enabled)
