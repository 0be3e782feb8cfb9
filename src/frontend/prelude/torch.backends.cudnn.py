"""The switches that a program may read, as PyTorch starts with them."""

enabled = True
benchmark = False
deterministic = False
