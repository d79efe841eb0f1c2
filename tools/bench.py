"""Times cuwhy beside other tools in one run, with a warm cache, and fails if a goal is missed."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tools import packages

CUWHY = Path(os.environ.get("CUWHY_BUILD", packages.ROOT / "build")) / "cuwhy"
MOST_MIB = 64
Command = list[str | Path]


@dataclass
class Cost:
    seconds: float
    mib: float


def run_once(command: Command, status: int) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if result.returncode != status:
        sys.exit(f"{command} exited with {result.returncode}, not {status}: {result.stderr!r}")
    return time.perf_counter() - start


def peak_mib(command: Command) -> float:
    """Through GNU time: a child of Python would start with Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as out:
        timed: Command = ["time", "-q", "-f", "%M", "-o", out.name, *command]
        subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return int(out.read()) / 1024


def measure(command: Command, runs: int, status: int = 0) -> Cost:
    """The median time. The run that measures memory also warms the cache."""
    mib = peak_mib(command)
    return Cost(statistics.median(run_once(command, status) for _ in range(runs)), mib)


def compare(job: str, ours: Cost, theirs: Cost, goal: float) -> bool:
    ratio = theirs.seconds / ours.seconds
    met = ratio >= goal and ours.mib < MOST_MIB
    cells = [
        job,
        f"{ours.seconds * 1000:.1f} ms, {ours.mib:.1f} MiB",
        f"{theirs.seconds:.2f} s, {theirs.mib:.0f} MiB",
        f"{ratio:.0f}" if ratio >= 20 else f"{ratio:.1f}",
        f"{goal:g}" + ("" if met else " MISSED"),
    ]
    print("| " + " | ".join(cells) + " |", flush=True)
    return met


def heading(other: str) -> None:
    print(f"\n| Job | cuwhy | {other} | Times faster | Goal |\n|---|---|---|---|---|")


def libraries() -> list[bool]:
    cublas = next(path for path in packages.nvidia_libraries() if "cublasLt" in path.name)
    cases = [
        ("libtorch_cuda 2.1.2", packages.torch_library(), "12.9", "8.6", "535", 100),
        ("mamba-ssm 2.2.5", packages.mamba_library(), "13.2", "7.5", "535", 100),
        ("cuBLASLt 13", cublas, "13.2", "8.6", "580", 20),
    ]
    heading("cuobjdump -lelf -lptx")
    results = []
    for name, path, version, gpu, driver, goal in cases:
        theirs = measure([packages.toolkit(version) / "bin/cuobjdump", "-lelf", "-lptx", path], 3)
        name = f"{name} ({path.stat().st_size / 1e6:.0f} MB)"
        results.append(compare(f"list {name}", measure([CUWHY, "list", path], 21), theirs, 100))
        ours = measure([CUWHY, "check", path, "--gpu", gpu, "--driver", driver], 21)
        results.append(compare(f"check {name} on {gpu}", ours, theirs, goal))
    return results


def main() -> None:
    results = libraries()
    sys.exit(0 if all(results) else "a goal was missed")


if __name__ == "__main__":
    main()
