"""Probes of a device's limits."""
from . import Workload


def moved(data, params):
    if params["op"] == "triad":
        return {"y": (data["x"] + (0x9e3779b1 * data["z"]) % 2**32) % 2**32}
    return {"y": data["x"]} if params["op"] == "copy" else {}


WORKLOADS = [
    Workload("global-bandwidth",
             [{"sizes": 300005, "params": {"op": ["copy", "read", "write", "triad"], "width": 4},
               "tuning": {"passes": 2}},
              {"sizes": [1, 70], "params": {"op": ["copy", "read"], "width": 4},
               "tuning": {"passes": 2}}],
             moved, ("fp32",), ("tuned",)),
    Workload("transfer",
             [{"sizes": 70001, "params": {"direction": ["from-device", "to-device"]}},
              {"sizes": [1, 4097],
               "params": {"direction": ["from-device", "to-device"], "blocking": [0, 1]}}],
             lambda data, _: {"y": data["x"]}, ("fp32",), ("tuned",), has_paths=False),
]
