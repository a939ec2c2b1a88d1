"""Makes files of results, for the tests of diff, merge, summary and report."""
import csv
import io
import json
import math
import re

from harness import SOURCE

CASE = "benchmark variant precision size params memory scope cache label in_flight rate".split()
COLUMNS = list(json.loads((SOURCE / "schemas/results.schema.json").read_text())["properties"])

COMMON = {"benchmark": "vecmul", "variant": "tuned", "precision": "fp32", "size": "1024",
          "memory": "copy", "scope": "end-to-end", "cache": "warm", "unit": "GB/s", "seed": 1,
          "device": "Mali-G78", "device_version": "OpenCL 3.0", "platform": "ARM Platform",
          "driver": "r38", "host": "phone", "suite": "tests", "timestamp": "2027-01-01T00:00:00Z",
          "runner_version": "1.0", "format": 2, "in_flight": 1}


def ok(value=100.0, total=2.0, noise=0.01, **cells):
    """A row whose intervals reach `noise` to either side."""
    return {**COMMON, "status": "ok", "value": value, "value_low": value / (1 + noise),
            "value_high": value * (1 + noise), "kernel_ms": total / 2, "total_ms": total,
            "total_low_ms": total / (1 + noise), "total_high_ms": total * (1 + noise),
            "iterations": 50, "rounds": 5, "clock": "event", "check": "full", "error": 0,
            "tolerance": 2.4e-7, **cells}


def unverified(*figures, **cells):
    return ok(*figures, **{"status": "unverified", "check": "none", **cells})


def in_rounds(totals, batch="b1", **cells):
    """A row whose rounds took these total times, with the interval that their scatter gives."""
    logs = [math.log(total) for total in totals]
    middle = math.exp(sum(logs) / len(logs))
    return ok(200 / middle, middle, math.expm1((max(logs) - min(logs)) / 2), rounds=len(totals),
              round_total_ms=" ".join(f"{total:.5g}" for total in totals),
              round_values=" ".join(f"{200 / total:.5g}" for total in totals), batch=batch, **cells)


def failed(status, reason="it went wrong", **cells):
    return {**COMMON, "status": status, "reason": reason, **cells}


def frames(latency, late=0, **cells):
    """A chain at 25 frames a second, which gives each 40 ms. With rate="" it is not paced."""
    paced = {"late": late, "deadline_ms": 40 * cells.get("in_flight", 1), "frames_per_s": 25}
    return ok(**{"total": float(latency), "benchmark": "chain", "unit": "frames/s", "rate": 25,
                 "p99_ms": 2 * latency, "max_ms": 3 * latency, "iterations": 200,
                 "stage_ms": "blur=0.6 relu=0.1 blur=0.3",
                 **(paced if cells.get("rate", 25) else {}), **cells})


def layers(scale=1, **cells):
    """A model whose kernels take 2 x 5 + 30 x 1 = 40 ms for each token, times `scale`."""
    return [ok(**{"value": 100 / time / scale, "total": 99.0, "benchmark": name, "scope": "kernel",
                  "kernel_ms": time * scale, "label": "token", "weight": weight, **cells})
            for name, time, weight in [("gemm", 5, 2), ("softmax", 1, 30)]]


def lines_of(output):
    """The lines that are not empty, with single spaces."""
    return [" ".join(line.split()) for line in output.splitlines() if line]


def formatted(cell):
    """As the runner writes it: six digits, and never exactly three decimals."""
    if not isinstance(cell, float):
        return str(cell)
    return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{cell:.6g}")


def as_cells(rows, columns=COLUMNS):
    return [list(columns)] + [[formatted(row.get(name, "")) for name in columns] for row in rows]


def as_text(cells, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(cells)
    return out.getvalue()


def save(runner, name, rows):
    runner.write(name, as_text(as_cells(rows)))
    return name


def save_format_1(runner, name, rows):
    columns = (SOURCE / "tests/data/format-1/results.csv").read_text().splitlines()[0].split(",")
    runner.write(name, as_text(as_cells([{**row, "format": 1} for row in rows], columns)))
    return name
