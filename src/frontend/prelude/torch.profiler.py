"""The newer home of the profiler's labels."""

from torch.autograd.profiler import record_function
