"""Times cuwhy beside other tools in one run, with a warm cache, and fails if a goal is missed."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import packages
from tools.bench_files import inflating, libraries, walking, wheels
from tools.bench_growth import growth
from tools.bench_timing import (
    CUWHY,
    Command,
    compare,
    heading,
    measure,
    measure_in_turns,
    run_metered,
    run_once,
)


def environment() -> list[bool]:
    cases = [
        ("torch 2.7.1 with its NVIDIA packages", packages.torch_cuda12(), "8.6", "550", 1),
        ("vLLM 0.36.0", packages.python_env("vllm", "vllm==0.36.0"), "A100", "580", 5),
    ]
    heading('python -c "import torch"')
    results = []
    for name, prefix, gpu, driver, goal in cases:
        doctor: Command = [CUWHY, "doctor", "--env", prefix, "--gpu", gpu, "--driver", driver]
        ours, theirs = measure_in_turns([doctor, [prefix / "bin/python", "-c", "import torch"]], 11)
        results.append(compare(f"doctor, {name}", ours, theirs, goal))
    return results


def long_log(megabytes: int) -> str:
    """Lines of the kinds that fill real logs, and an error at the end."""
    samples = packages.ROOT / "tests/samples/logs"
    lines = (samples / "busy.txt").read_text()
    return lines * (megabytes * 10**6 // len(lines)) + (samples / "mamba.txt").read_text()


def logs() -> list[bool]:
    print()
    results = []
    cases = {"6 MB": long_log(6), "60 MB": long_log(60)}
    cases["60 MB on one line"] = cases["60 MB"].replace("\n", " ")
    for name, text in cases.items():
        with tempfile.NamedTemporaryFile("w") as log:
            log.write(text)
            log.flush()
            cost = measure([CUWHY, "explain", log.name], 5, status=1)
        speed = len(text) / 1e6 / cost.seconds
        print(f"explain, {name}: {speed:.0f} MB/s, {cost.mib:.0f} MiB (goal: 50 MB/s)")
        results.append(speed >= 50)
    return results


def watching() -> list[bool]:
    """In turns, so that a slow spell of the machine hits both alike."""
    plain: Command = [packages.torch_cuda12() / "bin/python", "-c", "import torch"]
    run_once(plain, 0)
    pairs = [(run_once(plain, 0), run_once([CUWHY, "run", "--", *plain], 0)) for _ in range(11)]
    added = statistics.median(watched / alone - 1 for alone, watched in pairs) * 100
    alone = statistics.median(alone for alone, _ in pairs)
    print(f"\nrun adds {added:.1f}% to the {alone:.2f} s of `import torch` (goal: under 5%)")
    return [added < 5]


def relaying() -> list[bool]:
    """Standard error into a pipe, which is the only kind that passes through cuwhy."""
    print()
    results = []
    for name, text in {"a log": long_log(200), "short lines": "e\n" * 10**8}.items():
        with tempfile.NamedTemporaryFile("w") as log:
            log.write(text)
            log.flush()
            script = '"$0" run -- sh -c \'cat "$0" >&2\' "$1" 2>&1 | cat'
            seconds = statistics.median(
                run_once(["sh", "-c", script, CUWHY, log.name], 0) for _ in range(3)
            )
        speed = len(text) / 1e6 / seconds
        print(f"run passes on {name} at {speed:.0f} MB/s (goal: 100)")
        results.append(speed >= 100)
    return results


def finding() -> list[bool]:
    """Every package of the table, on an old GPU, with an old driver, and on a new GPU."""
    everything = subprocess.run([CUWHY, "find", "--json"], capture_output=True).stdout
    costs = {}
    for found in json.loads(everything)["found"]:
        for gpu, driver in ("GTX 1080", "535"), ("A100", "535"), ("RTX 5090", "570"):
            machine = ["--gpu", gpu, "--driver", driver, "--python", "3.11"]
            command: Command = [CUWHY, "find", found["asked"], *machine]
            status = subprocess.run(command, capture_output=True).returncode
            seconds = statistics.median(run_once(command, status) for _ in range(9))
            costs[f"{found['asked']} on {gpu}"] = seconds * 1000
    slowest = max(costs, key=costs.__getitem__)
    print(f"\nfind takes {statistics.median(costs.values()):.1f} ms as a rule")
    print(f"find {slowest} is the slowest, with {costs[slowest]:.1f} ms (goal: under 20)")
    return [costs[slowest] < 20]


def planning() -> list[bool]:
    """What the table adds to `doctor`, against a run with an empty one, in turns."""
    prefix = packages.python_env("vllm", "vllm==0.36.0")
    doctor: Command = [CUWHY, "doctor", "--env", prefix, "--gpu", "A100", "--driver", "535"]
    with tempfile.NamedTemporaryFile("w") as empty:
        print("date\t2026-01-01", file=empty, flush=True)
        without: Command = [*doctor, "--releases", empty.name]
        run_once(doctor, 1)
        added = statistics.median(run_once(doctor, 1) - run_once(without, 1) for _ in range(21))
    print(f"\nthe plan for vLLM adds {added * 1000:.0f} ms to doctor (goal: under 50)")
    return [added < 0.05]


def script(path: Path, text: str) -> Path:
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def ptxas_alone(log: Path, jobs: int) -> float:
    """The least that the same runs of ptxas could take, from the processor time of each."""
    runs = [sum(map(float, line.split())) for line in log.read_text().splitlines()]
    return max(sum(runs) / jobs, *runs)


def repairs() -> list[bool]:
    jobs = min(os.cpu_count() or 1, 8)
    ggml = packages.ggml_library()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        repair: Command = [CUWHY, "repair", "-o", folder, "--driver", "575", "--ptxas"]
        ptxas = packages.toolkit("12.9") / "bin/ptxas"
        timed = script(folder / "ptxas", f'exec time -qa -o "$0.log" -f "%U %S" "{ptxas}" "$@"')
        ours = run_once([*repair, timed, ggml, "--gpu", "A100"], 0)
        check: Command = [CUWHY, "check", "--gpu", "A100", "--driver", "575", "--json"]
        verdicts = [
            json.loads(subprocess.check_output([*check, path]))["verdict"]
            for path in (ggml, folder / ggml.name)
        ]
        theirs = ptxas_alone(folder / "ptxas.log", jobs)
        # A stand-in for ptxas, so that the peak is cuwhy's own.
        cubin = packages.ROOT / "tests/fixtures/12.4-90a.cubin"
        stand_in = script(folder / "ptxas", f'for out; do :; done\ncp "{cubin}" "$out"')
        torch = packages.torch_library()
        mib = run_metered([*repair, stand_in, torch, "--gpu", "9.0"]).mib
        is_written = (folder / torch.name).exists()
    print(f"\nrepair takes ggml from {' to '.join(verdicts)} in {ours:.0f} s with {jobs} jobs:")
    print(f"{ours / theirs:.2f} times the {theirs:.0f} s of ptxas alone (goal: 1.2)")
    print(
        f"repair of libtorch_cuda ({torch.stat().st_size / 1e6:.0f} MB): {mib:.0f} MiB (goal: 256)"
    )
    return [verdicts == ["jit", "runs"], ours <= 1.2 * theirs, is_written and mib < 256]


def bytes_read(command: Command) -> int:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    count = int(Path(f"/proc/{child.pid}/io").read_text().split()[1])
    child.wait()
    return count


def fleets() -> list[bool]:
    """Every fleet has the same two kinds of node."""
    print()
    reads, times = [], []
    for size in (2, 5000, 50000):
        nodes = [
            {"name": f"n{i}", "driver": "550", "gpus": [{"cc": "8.6" if i else "3.7"}]}
            for i in range(size)
        ]
        with tempfile.NamedTemporaryFile("w") as fleet:
            fleet.write("".join(json.dumps(node) + "\n" for node in nodes))
            fleet.flush()
            command: Command = [CUWHY, "check", packages.torch_library(), "--machine", fleet.name]
            reads.append(bytes_read(command) - os.path.getsize(fleet.name))
            times.append(measure(command, 5, status=1).seconds)
        print(f"{size} nodes: {times[-1] * 1000:.0f} ms, {reads[-1]} bytes read beside the fleet")
    return [max(reads) <= min(reads) * 1.01, times[2] <= 12 * times[1]]


def startup() -> list[bool]:
    """Both in a new process each time, after libcuwhy itself has been loaded."""
    source = packages.ROOT / "tools/startup.c"
    cuda = packages.conda_env(packages.CACHE / "corpus/ggml-needs", *packages.GGML_NEEDS)
    ggml = packages.ggml_library()
    with tempfile.TemporaryDirectory() as folder:
        options: Command = [f"-I{packages.ROOT}/include", f"-L{CUWHY.parent}", "-lcuwhy", "-ldl"]
        subprocess.run(["cc", source, *options, "-o", f"{folder}/startup"], check=True)
        Path(folder, "libcuda.so.1").symlink_to(next(cuda.glob("**/stubs/libcuda.so")))
        variables = {"LD_LIBRARY_PATH": f"{CUWHY.parent}:{folder}:{ggml.parent}:{cuda}/lib"}
        runs = [
            subprocess.check_output([f"{folder}/startup", ggml], env=variables).split()
            for _ in range(15)
        ]
    check, load = (statistics.median(float(run[i]) for run in runs) for i in (0, 1))
    print(f"\nstart-up check of ggml: {check:.1f} ms; dlopen: {load:.1f} ms")
    return [check <= load]


def main() -> None:
    parts = [
        libraries,
        walking,
        environment,
        wheels,
        inflating,
        growth,
        logs,
        watching,
        relaying,
        finding,
        planning,
        fleets,
        startup,
        repairs,
    ]
    chosen = [part for part in parts if part.__name__ in sys.argv[1:]] or parts
    results = [result for part in chosen for result in part()]
    sys.exit(0 if all(results) else "a goal was missed")


if __name__ == "__main__":
    main()
