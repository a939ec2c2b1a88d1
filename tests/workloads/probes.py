"""Probes of a device's limits."""
from . import Workload

WORKLOADS = [
    Workload("transfer",
             [{"sizes": 70001, "params": {"direction": ["from-device", "to-device"]}},
              {"sizes": [1, 4097],
               "params": {"direction": ["from-device", "to-device"], "blocking": [0, 1]}}],
             lambda data, _: {"y": data["x"]}, ("fp32",), ("tuned",), has_paths=False),
]
