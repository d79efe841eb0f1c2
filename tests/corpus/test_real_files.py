"""Real packages and NVIDIA's own libraries. `make corpus` downloads what is missing."""

import json
import os
import re
import shutil
import subprocess
import tempfile

import pytest
from harness import CUWHY, FIXTURES, check, cuwhy, listing, outcome, report

from tools import packages

PASSES = ("runs", "jit")
CUDA_11 = "cudatoolkit=11.8.0"
FILES = {
    "mamba": packages.mamba_library,
    "torch": packages.torch_library,
    "ollama": lambda: packages.conda_package("ollama=0.1.11=cuda120*") / "bin/ollama",
    "cublasLt": lambda: packages.conda_package(CUDA_11) / "lib/libcublasLt.so.11.11.3.6",
    "cusolver": lambda: packages.conda_package(CUDA_11) / "lib/libcusolver.so.11.4.1.48",
    "cufft": lambda: packages.conda_package(CUDA_11) / "lib/libcufft.so.10.9.0.58",
}


@pytest.mark.parametrize(
    ("name", "gpu", "driver", "verdict", "error"),
    [
        ("mamba", "Quadro GP100", "535.161.07", "fails", 209),
        ("mamba", "GTX 1660 SUPER", "535.161.07", "runs", None),
        ("mamba", "RTX 5090", "580.95.05", "fails", 209),
        ("torch", "Quadro GP100", "535.161.07", "runs", None),
        ("torch", "H100", "535.161.07", "jit", None),
        ("torch", "A100", "450.80.02", "runs", None),
        ("ollama", "GeForce 940MX", "535.129.03", "fails", 209),
        ("ollama", "GTX 1080", "535.129.03", "runs", None),
        ("cublasLt", "RTX 3090", "535.161.07", "runs", None),
        ("cusolver", "sm_30", "470.182.03", "fails", 209),
        ("cufft", "RTX 3090", "535.161.07", "runs", None),
    ],
)
def test_verdict(name, gpu, driver, verdict, error):
    assert outcome(check(FILES[name](), gpu, driver))[:2] == (verdict, error)


def assert_counts_match_cuobjdump(path):
    file = listing(path)[0]
    # cuobjdump drops the `f` of a family target, and version 13 refuses some older code.
    ours = {}
    for row in file["code"]:
        key = (row["kind"], row["target"].split("_")[1].rstrip("f"))
        ours[key] = ours.get(key, 0) + row["count"]
    version = "13.2" if (file["toolkit"] or "").startswith("13") else "12.9"
    command = [packages.toolkit(version) / "bin/cuobjdump", "-lelf", "-lptx", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0 or "does not contain device code" in result.stderr
    theirs = {}
    for arch, kind in re.findall(r"\.sm_(\d+a?)f?\.(cubin|ptx)$", result.stdout, re.MULTILINE):
        theirs[kind, arch] = theirs.get((kind, arch), 0) + 1
    assert ours == theirs, path


@pytest.mark.parametrize("name", FILES)
def test_packages_are_counted_as_cuobjdump_counts(name):
    assert_counts_match_cuobjdump(FILES[name]())


def test_nvidia_libraries_are_counted_as_cuobjdump_counts():
    for path in packages.nvidia_libraries():
        assert_counts_match_cuobjdump(path)


def test_fixtures_are_counted_as_cuobjdump_counts():
    for path in [*FIXTURES.glob("*.so"), *FIXTURES.glob("*-80*.o"), *FIXTURES.glob("*+80.a")]:
        assert_counts_match_cuobjdump(path)


def assert_all_pass(paths, gpus, driver):
    parsed = report("check", *paths, *(f"--gpu=sm_{gpu}" for gpu in gpus), "--driver", driver)
    judged = [file for file in parsed["files"] if file["results"]]
    assert len(judged) >= 10
    assert parsed["verdict"] in PASSES and parsed["findings"] == []


def test_cuda_13_libraries_pass_on_every_gpu_that_they_support():
    assert_all_pass(packages.nvidia_libraries(), [75, 80, 86, 89, 90, 100, 103, 120, 121], "580")


def test_cuda_11_libraries_pass_on_every_gpu_that_they_support():
    libraries = [packages.conda_package(CUDA_11) / "lib"]
    assert_all_pass(libraries, [35, 37, 50, 52, 60, 61, 70, 75, 80, 86], "470.182.03")
    assert_all_pass(libraries, [50, 52, 60, 61, 70, 75, 80, 86, 89, 90], "520.61.05")


def test_every_payload_of_a_large_library_unpacks():
    (library,) = [path for path in packages.nvidia_libraries() if "cublasLt" in path.name]
    (file,) = listing(library, "--deep", "--kernels")
    assert len(file["kernels"]) > 1000 and file["loose_code"]


def test_the_probe_against_nvidias_own_driver_library():
    library = next(packages.conda_package("cuda-compat-impl=575.57.08").rglob("libcuda.so.1"))
    # Run as root, the real library creates device nodes.
    unprivileged = {"user": 65534} if os.getuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        shutil.copy(library, folder)
        program = shutil.copy(CUWHY, folder)
        env = {"LD_LIBRARY_PATH": folder}
        result = cuwhy("machine", "--json", env=env, executable=program, **unprivileged)
    found = json.loads(result.stdout)
    assert found["driver_cuda"] == "12.9"
    assert found["gpus"] or found["libcuda"]["error"] == 100
