import json
import shutil
import subprocess

import pytest
from harness import ROOT, check, cuwhy, nvcc, standin, torch, venv


def flags(system, *arguments, **env):
    return cuwhy("flags", "--for", system, *arguments, env=env)


@pytest.mark.parametrize(
    ("system", "with_ptx", "without"),
    [
        ("cmake", "61-real;86", "61-real;86-real"),
        ("torch", "6.1;8.6+PTX", "6.1;8.6"),
    ],
)
def test_ptx_is_asked_for_only_if_the_driver_reads_it(system, with_ptx, without, tmp_path):
    gpus = ["--gpu=RTX 3090", "--gpu=P40", "--gpu=A10"]
    result = flags(system, *gpus, "--driver=550", PATH=nvcc(tmp_path, "12.4"))
    assert (result.returncode, result.stdout, result.stderr) == (0, f"{with_ptx}\n", "")
    result = flags(system, *gpus, "--driver=535", PATH=tmp_path / "bin")
    assert (result.returncode, result.stdout) == (0, f"{without}\n") and "222" in result.stderr


def test_this_machine_and_every_system(tmp_path):
    env = {**standin(["7.5 Tesla T4"]), "PATH": nvcc(tmp_path, "12.2")}
    lines = cuwhy("flags", env=env).stdout.splitlines()
    assert [line.split(None, 1)[1] for line in lines[:3]] == [
        "-gencode arch=compute_75,code=sm_75 -gencode arch=compute_75,code=compute_75",
        "-DCMAKE_CUDA_ARCHITECTURES=75",
        "TORCH_CUDA_ARCH_LIST=7.5+PTX",
    ]
    assert json.loads(cuwhy("flags", "--json", env=env).stdout)["flags"]["cmake"]["value"] == "75"


@pytest.mark.parametrize(
    ("version", "gpu", "driver", "words"),
    [
        ("13.0", "GTX 1080", "580", ["cannot build for", "CUDA 8.0 to 12.9", "cuda-version=12.9"]),
        ("12.4", "RTX 5090", "570", ["cannot build for", "cuda-version=12.8"]),
        ("13.0", "RTX 3090", "535", ["do not start on driver 535", "cuda-version=12.2"]),
        ("12.4", "GTX 1080", "590", ["does not support"]),
    ],
)
def test_a_compiler_that_will_not_do(version, gpu, driver, words, tmp_path):
    result = flags("nvcc", "--gpu", gpu, "--driver", driver, PATH=nvcc(tmp_path, version))
    assert (result.returncode, result.stdout) == (1, "")
    assert all(word in result.stderr for word in words), result.stderr


def test_each_system_has_its_own_nvcc(tmp_path):
    env = {
        "PATH": nvcc(tmp_path / "new", "13.0"),
        "CUDA_HOME": nvcc(tmp_path / "old", "12.4").parent,
    }
    assert [flags(each, "--gpu=6.1", **env).returncode for each in ("nvcc", "cmake", "torch")] == [
        1,
        1,
        0,
    ]
    assert f"CUDACXX={tmp_path}/old/bin/nvcc" in flags("cmake", "--gpu=6.1", **env).stderr
    assert flags("cmake", "--gpu=6.1", **env, CUDACXX=tmp_path / "old/bin/nvcc").returncode == 0


def test_an_older_target_of_the_same_major_serves(tmp_path):
    assert flags("cmake", "--gpu=RTX 4090", PATH=nvcc(tmp_path, "11.5")).stdout == "86\n"


def test_no_compiler_and_no_gpu(tmp_path):
    result = flags("nvcc", "--gpu=T4")
    assert result.returncode == 1 and "no nvcc" in result.stderr
    result = flags("nvcc", **standin([]), PATH=nvcc(tmp_path, "12.4"))
    assert (result.returncode, result.stdout) == (3, "") and "--gpu" in result.stderr


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs a CUDA toolkit")
def test_a_real_nvcc_takes_the_flags_and_the_build_runs(tmp_path):
    real = shutil.which("nvcc")
    value = flags("nvcc", "--gpu=T4", "--gpu=A100", PATH=real.rsplit("/", 1)[0]).stdout.split()
    out = tmp_path / "scale.fatbin"
    subprocess.run(
        [real, "-fatbin", *value, ROOT / "tests/kernels/scale.cu", "-o", out], check=True
    )
    assert [check(out, gpu)["verdict"] for gpu in ("T4", "A100")] == ["runs", "runs"]


def test_with_no_driver_the_last_toolkit_of_the_major_is_named(tmp_path):
    assert "cuda-version=12.9" in flags("nvcc", "--gpu=6.1", PATH=nvcc(tmp_path, "13.0")).stderr


def test_torch_takes_only_its_own_cuda_major(tmp_path):
    env = {"VIRTUAL_ENV": venv(tmp_path / "env", torch()), "PATH": nvcc(tmp_path, "13.0")}
    assert "refuses to build with nvcc 13.0" in flags("torch", "--gpu=8.6", **env).stderr
    assert flags("cmake", "--gpu=8.6", **env).stderr == ""
