"""Probes of a device's limits. Calibrated knobs are pinned small, for Oclgrind's sake."""
import numpy as np

from . import Workload

SHORT = {"steps": 32, "unroll": 2, "waves": 2}


def moved(data, params):
    if params["op"] == "triad":
        return {"y": (data["x"] + (0x9e3779b1 * data["z"]) % 2**32) % 2**32}
    return {"y": data["x"]} if params["op"] == "copy" else {}


def marked(data, _):
    return {"marks": np.cumsum(data["x"]) % 2**32}


def probe(name, cases, oracle=None, precisions=("fp32",), **others):
    return Workload(name, cases, oracle, precisions, ("tuned",),
                    **{"has_paths": False, "output_type": "byte", **others})


WORKLOADS = [
    probe("compute",
          [{"params": {"op": "mad", "width": 4}, "tuning": SHORT},
           {"precision": "int8", "params": {"width": [1, 16]}, "tuning": SHORT},
           {"precision": "int32", "params": {"op": "mad24", "width": 2}, "tuning": SHORT},
           {"precision": "fp16", "params": {"op": "mixed", "width": 8}, "tuning": SHORT}],
          precisions=("fp32", "fp64", "int16", "int32", "int64")),
    probe("global-bandwidth",
          [{"sizes": 140005, "params": {"op": ["copy", "read", "write", "triad"], "width": 4},
            "tuning": {"passes": 2}},
           {"sizes": [1, 70], "params": {"op": ["copy", "read"], "width": 4},
            "tuning": {"passes": 2}}],
          moved, has_paths=True),
    probe("local-bandwidth", [{"params": {"width": 16}, "tuning": {"loops": 3, "waves": 2}},
                              {"params": {"width": 1},
                               "tuning": {"loops": 3, "waves": 2, "group": 32}}]),
    probe("image-bandwidth", [{"sizes": "35x291"}, {"sizes": [1, "2x1025"]}], has_paths=True,
          skipped_modes=("svm", "svm-fine", "svm-system", "import", "dma-buf", "hardware-buffer")),
    probe("launch-latency", [{"params": {"kind": ["roundtrip", "back-to-back"]}}], marked),
    probe("memory-latency", [{"sizes": [70001, 1], "tuning": {"loads": 100}}]),
    probe("roofline",
          [{"params": {"intensity": 0.5}, "tuning": {"kibibytes": 30}},
           {"params": {"intensity": [0.25, 9.75]}, "tuning": {"kibibytes": 1}}],
          precisions=("fp32", "fp64"), has_paths=True, output_type="fp32"),
    Workload("transfer",
             [{"sizes": 70001, "params": {"direction": ["from-device", "to-device"]}},
              {"sizes": [1, 4097],
               "params": {"direction": ["from-device", "to-device"], "blocking": [0, 1]}}],
             lambda data, _: {"y": data["x"]}, ("fp32",), ("tuned",), has_paths=False),
]
