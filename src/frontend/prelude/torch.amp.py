"""Mixed precision."""

from torch import autocast
