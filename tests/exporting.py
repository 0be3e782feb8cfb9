"""Makes programs with torch.export, and changes their files."""

import json
import zipfile

import torch
from torch import nn

ANY = torch.export.Dim.DYNAMIC


class Applied(nn.Module):
    """Calls `function` with the given modules, and then with the arguments."""

    def __init__(self, function, *parts):
        super().__init__()
        self.function, self.parts = function, nn.ModuleList(parts)

    def forward(self, *args):
        return self.function(*self.parts, *args)


def export(model, *args, sizes=None):
    """`model` is a module or a function, and `sizes` has the free dimensions of each argument."""
    model = model if isinstance(model, nn.Module) else Applied(model)
    sizes = (sizes,) if sizes and isinstance(model, Applied) else sizes
    return torch.export.export(model.eval(), args, dynamic_shapes=sizes)


def both_forms(model, *args, sizes=None):
    program = export(model, *args, sizes=sizes)
    return program, program.run_decompositions()


def with_records(path, change):
    """Rewrites a package. `change` gets a dict of its records, by their names in the top folder."""
    with zipfile.ZipFile(path) as old:
        records = {name.partition("/")[2]: old.read(name) for name in old.namelist()}
    change(records)
    with zipfile.ZipFile(path, "w") as new:
        for name, contents in records.items():
            new.writestr(f"archive/{name}", contents)
    return path


def with_json(path, change, record="models/model.json"):
    def rewrite(records):
        document = json.loads(records[record])
        change(document)
        records[record] = json.dumps(document)

    return with_records(path, rewrite)
