"""Builds made as the people who hit the errors made them. The slow ones are kept in the cache."""

import os
import subprocess
import sys

from tools import packages

LLAMA = "llama-cpp-python==0.2.26"
CONV1D = "causal-conv1d==1.5.2"


def shell_variables():
    """A user's shell in which CUDA 12.4 is the toolkit."""
    toolkit = packages.full_toolkit("12.4")
    variables = {key: value for key, value in os.environ.items() if not key.startswith("CUDA")}
    variables["PATH"] = f"{toolkit}/bin:{os.environ['PATH']}"
    variables["CUDA_HOME"] = str(toolkit)
    variables["CPATH"] = str(toolkit / "targets/x86_64-linux/include")
    return variables


def new_environment(prefix, with_torch=False):
    subprocess.run([sys.executable, "-m", "venv", prefix], check=True)
    if with_torch:
        torch = packages.site_packages(packages.torch_cuda12())
        (packages.site_packages(prefix) / "torch.pth").write_text(f"{torch}\n")
        pip(prefix, "install", "--upgrade", "setuptools", "wheel", "packaging", "ninja")
    return prefix


def pip(prefix, *arguments, **variables):
    command = [prefix / "bin/python", "-m", "pip", "--quiet", *arguments]
    subprocess.run(command, check=True, env={**shell_variables(), **variables})


def install_from_source(prefix, requirement, *options, **variables):
    folder = packages.CACHE / "proof" / requirement
    if not any(folder.glob("*.whl")):
        pip(
            prefix,
            "wheel",
            "--no-deps",
            f"--wheel-dir={folder}",
            *options,
            requirement,
            **variables,
        )
    pip(prefix, "install", "--no-deps", "--no-index", f"--find-links={folder}", requirement)


def install_llama(prefix):
    new_environment(prefix)
    install_from_source(prefix, LLAMA, CMAKE_ARGS="-DLLAMA_CUBLAS=on", FORCE_CMAKE="1")


def install_conv1d(prefix):
    new_environment(prefix, with_torch=True)
    install_from_source(prefix, CONV1D, "--no-build-isolation", CAUSAL_CONV1D_FORCE_BUILD="TRUE")
