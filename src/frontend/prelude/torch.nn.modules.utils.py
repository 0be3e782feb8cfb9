"""One number, or several, as a list with an item for each dimension."""

from typing import List

from torch._jit_internal import BroadcastingList1, BroadcastingList2, BroadcastingList3


def _single(x: BroadcastingList1[int]) -> List[int]:
    return x


def _pair(x: BroadcastingList2[int]) -> List[int]:
    return x


def _triple(x: BroadcastingList3[int]) -> List[int]:
    return x
