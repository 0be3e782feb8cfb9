"""The Ray example, on a local cluster that contacts nothing outside the machine."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch
from embedding_support import BUILD, EXAMPLES, run
from exporting import ANY, export
from torch import nn


@pytest.mark.parametrize("is_exported", [False, True])
def test_batch_inference(tmp_path, is_exported):
    model = nn.Sequential(nn.Linear(8, 16), nn.ELU(), nn.Linear(16, 3)).requires_grad_(False)
    rows = torch.randn(1000, 8)
    if is_exported:
        with open(tmp_path / "model.pt", "wb") as file:
            torch.export.save(export(model, rows, sizes=({0: ANY},)), file)
    else:
        torch.jit.script(model).save(tmp_path / "model.pt")
    (tmp_path / "rows").mkdir()
    for ids in np.array_split(np.arange(len(rows)), 4):
        table = pa.table({"id": ids, "features": rows[ids].tolist()})
        pq.write_table(table, tmp_path / "rows" / f"{ids[0]}.parquet")

    # Without this file, Ray asks the metadata servers of three clouds where it is.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    # The paths of its sockets must be short.
    with tempfile.TemporaryDirectory(prefix="ray") as folder:
        env = {
            "HOME": tmp_path,
            "PYTHONPATH": f"{BUILD / 'python'}:{EXAMPLES / 'python'}",
            "RAY_FOLDER": folder,
            "RAY_USAGE_STATS_ENABLED": 0,
            # On any system, this keeps every part of Ray to the loopback address.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": 0,
        }
        files = [tmp_path / name for name in ("model.pt", "rows", "scored")]
        script = Path(__file__).with_name("local_ray.py")
        run(sys.executable, script, *files, "--workers=2", "--batch-size=100", env=env)

    scored = pq.read_table(tmp_path / "scored").sort_by("id")
    assert scored["id"].to_pylist() == list(range(len(rows)))
    np.testing.assert_allclose(np.stack(scored["output"].to_pylist()), model(rows), atol=1e-5)
