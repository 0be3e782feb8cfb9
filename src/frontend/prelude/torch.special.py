"""The functions of torch.special that are other names for operators."""

from torch.ops import aten

log_softmax = aten.log_softmax
softmax = aten.softmax
