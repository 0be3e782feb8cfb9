"""Stands in for a C++ class, of which an archive has only the outline."""


class _RecordFunction:
    pass
