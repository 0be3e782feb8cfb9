"""The functions of torch.special that are other names for operators."""

from torch.ops import aten

erf = aten.erf
erfc = aten.erfc
exp2 = aten.exp2
expit = aten.sigmoid
expm1 = aten.expm1
log1p = aten.log1p
log_softmax = aten.log_softmax
logit = aten.logit
logsumexp = aten.logsumexp
round = aten.round
sinc = aten.sinc
softmax = aten.softmax
