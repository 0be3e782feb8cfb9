"""Runs examples/python/ray_batch.py on a cluster of its own. test_ray.py starts it."""

import os
import sys

import ray
import ray_batch

ray.init(
    address="local",
    _node_ip_address="127.0.0.1",
    include_dashboard=False,
    # More than the machine may have, so that reading and writing have room beside two workers.
    num_cpus=4,
    num_gpus=0,
    resources={"TPU": 0},
    object_store_memory=2**28,
    _temp_dir=os.environ["RAY_FOLDER"],
)
try:
    ray_batch.score(ray_batch.parse(sys.argv[1:]))
finally:
    ray.shutdown()
